"""Import a large invented dump shaped like BabelNet's replies, then time the default method on the example.

python benchmarks/kb_babelnet.py SCRATCH [SYNSETS]

Three million synsets (the default) need about 8 GB in the folder SCRATCH while it runs.
"""

import gzip
import random
import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import orjson
from kb_measure import kbclassify

from kbindex.kb.readers.offsets import wordnet_30_ids

EXAMPLES = Path(__file__).parents[1] / "examples"
LANGUAGES = ["DE", "FR", "IT", "ES", "NL", "PL", "PT", "SV", "FI"]
SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]
POINTERS = [
    {"fSymbol": "@w", "name": "Hypernym", "shortName": "is-a", "relationGroup": "HYPERNYM"},
    *[{"fSymbol": "r", "name": "Semantically related form", "shortName": "related", "relationGroup": "OTHER"}]
    * 3,
]


def replies(synsets: int) -> Iterator[Any]:
    """For each synset three senses, a gloss or two and four edges. The first ones are WordNet's nouns."""
    dice = random.Random(0)
    words = ["".join(dice.choices(SYLLABLES, k=4)) for _ in range(1_000_000)]
    offsets = [key[:8] for key in wordnet_30_ids()["key"] if key.endswith("n")]
    for number in range(synsets):
        identity = {"id": f"bn:{number:08}n", "pos": "NOUN", "source": "BABELNET"}
        languages = ["EN", *dice.sample(LANGUAGES, 2)]
        senses = [
            {
                "fullLemma": "_".join(dice.choices(words, k=1 + number % 2)),
                "source": "WIKI",
                "frequency": 0,
                "language": language,
                "pos": "NOUN",
                "synsetID": identity,
            }
            for language in languages
        ]
        yield {
            "senses": [{"type": "BabelSense", "properties": sense} for sense in senses],
            "glosses": [
                {"source": "WIKI", "language": language, "gloss": " ".join(dice.choices(words, k=9))}
                for language in languages[: 1 + (number % 3 == 0)]
            ],
            "wnOffsets": [
                {"id": f"wn:{offset}n", "version": "WN_30"} for offset in offsets[number : number + 1]
            ],
            "synsetType": "CONCEPT" if number < len(offsets) else "NAMED_ENTITY",
        }
        yield [
            {
                "language": "EN",
                "pointer": pointer,
                "target": f"bn:{dice.randrange(synsets):08}n",
                "weight": 0.0,
            }
            for pointer in POINTERS
        ]


def write_dump(path: Path, synsets: int) -> None:
    with gzip.open(path, "wb", compresslevel=1) as stream:
        stream.writelines(orjson.dumps(reply) + b"\n" for reply in replies(synsets))


def main(scratch: Path, synsets: int) -> None:
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        home, dump = Path(name, "home"), Path(name, "babelnet.jsonl.gz")
        classify = "classify", EXAMPLES / "documents.jsonl", "--classes", EXAMPLES / "classes.csv"
        kbclassify(home, *classify)
        print("classification with the starter:", kbclassify(home, *classify))
        write_dump(dump, synsets)
        print(f"import of {synsets:,} synsets:", kbclassify(home, "kb", "import", dump))
        print("lookup:", kbclassify(home, "kb", "lookup", "dog"))
        print("first classification:", kbclassify(home, *classify))
        print("later classification:", kbclassify(home, *classify))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 3_000_000)
