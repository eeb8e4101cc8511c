"""Import English WordNet 2024 beside the `wn` package: time, memory, and agreement on 1,000 words.

python benchmarks/kb_import.py SHARED WN_PYTHON [RUNS]

WN_PYTHON is the interpreter of a separate environment that has `wn` installed.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import astuple
from pathlib import Path
from statistics import median

import polars as pl
from kb_measure import Cost, kbclassify, measure

import kbindex
from kbindex.text.tokens import fold

ADD = "import sys, wn; wn.config.data_directory = sys.argv[1]; wn.add(sys.argv[2], progress_handler=None)"
LEMMAS = """
import json, sys, wn
wn.config.data_directory = sys.argv[1]
print(json.dumps(sorted({word.lemma() for word in wn.words()})))
"""
DESCRIBE = """
import json, sys, wn
wn.config.data_directory = sys.argv[1]
wordnet = wn.Wordnet("oewn:2024", normalizer=None, search_all_forms=False)

def describe(synset):
    edges = {(kind, other.id) for kind, others in synset.relations().items() for other in others}
    for sense in synset.senses():
        edges |= {(kind, other.synset().id) for kind, others in sense.relations().items() for other in others}
    edges = {edge for edge in edges if edge[1] != synset.id}
    lemmas = synset.lemmas()
    return [lemmas[0], sorted(set(lemmas)), " ".join(synset.definition().split()), sorted(edges)]

print(json.dumps([
    {synset.id: describe(synset) for spelling in spellings for synset in wordnet.synsets(spelling)}
    for spellings in json.load(sys.stdin)
]))
"""


def compare_costs(file: Path, python: str, scratch: Path, runs: int) -> None:
    costs: dict[str, list[Cost]] = {}
    for _ in range(runs):
        for name in ("wn", "home"):
            shutil.rmtree(scratch / name, ignore_errors=True)
        home = scratch / "home"
        for name, cost in {
            "wn.add": measure(python, "-c", ADD, scratch / "wn", file),
            "first lookup: unpack the starter, build its arrays": kbclassify(home, "kb", "lookup", "dog"),
            "kb import": kbclassify(home, "kb", "import", file),
            "next lookup: rebuild the arrays": kbclassify(home, "kb", "lookup", "dog"),
            "kb import again": kbclassify(home, "kb", "import", file),
        }.items():
            costs.setdefault(name, []).append(cost)
    medians = {
        name: Cost(*map(median, zip(*map(astuple, all_), strict=True))) for name, all_ in costs.items()
    }
    for name, cost in medians.items():
        print(f"{name}: {cost}")
    ours, theirs = medians["kb import"], medians["wn.add"]
    print(f"{theirs.seconds / ours.seconds:.1f} times as fast")
    print(f"{ours.cpu_seconds / theirs.cpu_seconds:.0%} of the CPU time")
    print(f"{ours.megabytes / theirs.megabytes:.0%} of the memory")


def compare_words(file: Path, python: str, scratch: Path) -> int:
    def ask(script: str, question: object = None) -> list:
        command = [python, "-c", script, scratch / "wn"]
        return json.loads(subprocess.check_output(command, input=json.dumps(question), text=True))

    kbindex.import_sources([file], starter=False, folder=scratch / "alone")
    lexicon = kbindex.load_lexicon(scratch / "alone")
    aliases = lexicon.aliases
    ids = lexicon.synsets.strings.gather(aliases["synset"])
    own_id = dict(zip(ids, aliases["alias"].str.strip_suffix("@oewn-2024"), strict=True))
    own_id |= {name: name.partition("@")[0] for name in lexicon.synsets.strings if name not in own_id}
    spellings = pl.Series("spelling", ask(LEMMAS))
    words = spellings.to_frame().group_by(word=fold(spellings)).all().sort("word").sample(1000, seed=0)
    wrong = senses = edges = 0
    for word, theirs in zip(words["word"], ask(DESCRIBE, words["spelling"].to_list()), strict=True):
        ours = {
            own_id[sense.synset]: [
                sense.lemmas["en"][0],
                sorted(sense.lemmas["en"]),
                sense.glosses["en"],
                sorted([relation.type, own_id[relation.synset]] for relation in sense.relations),
            ]
            for sense in kbindex.look_up(word, ["en"], lexicon)
        }
        senses, edges = senses + len(theirs), edges + sum(len(each[3]) for each in theirs.values())
        if ours != theirs:
            wrong += 1
            print(f"{word}:\n  ours   {ours}\n  theirs {theirs}")
    print(f"{len(words) - wrong:,} of {len(words):,} words agree ({senses:,} senses, {edges:,} relations)")
    return wrong


if __name__ == "__main__":
    wordnet = Path(sys.argv[1], "kb", "lmf", "english-wordnet-2024.xml.gz")
    with tempfile.TemporaryDirectory() as folder:
        compare_costs(wordnet, sys.argv[2], Path(folder), int(sys.argv[3]) if len(sys.argv) > 3 else 3)
        sys.exit(compare_words(wordnet, sys.argv[2], Path(folder)) > 0)
