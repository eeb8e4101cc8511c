"""What the knowledge base says about one word."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import ceil

import numpy as np
import polars as pl

from kbindex.kb.lexicon import Lexicon, load_lexicon
from kbindex.senses import pivot_first
from kbindex.text.language import language_code
from kbindex.text.lemmas import inflections
from kbindex.text.tokens import fold

MAX_INFLECTED_LANGUAGES = 6
"""Unpacking a language's inflections takes a second, so a word of unknown language is tried in only a few."""


@dataclass(frozen=True)
class Relation:
    """An edge to the synset `synset`, whose first lemma is `name`."""

    type: str
    synset: str
    name: str


@dataclass(frozen=True)
class Sense:
    """A synset that a word stands for.

    `languages` are those in which it does, and `count` is how often it did in a tagged corpus. `lemmas` (its
    synonyms and translations) and `glosses` are by language; `aliases` are the synset's ids in its sources.
    """

    synset: str
    pos: str
    named: bool
    languages: tuple[str, ...]
    count: int
    lemmas: Mapping[str, tuple[str, ...]]
    glosses: Mapping[str, str]
    relations: tuple[Relation, ...]
    aliases: tuple[str, ...]
    sources: tuple[str, ...]


def look_up(word: str, languages: Iterable[str] | None = None, lexicon: Lexicon | None = None) -> list[Sense]:
    """The senses of a word or phrase in `languages` (default: any), by language, the most frequent first.

    An unlisted word is tried as an inflected form. A synset's id, such as i46360 or bn:00015267n, works too.
    """
    lexicon = lexicon or load_lexicon()
    codes = list(dict.fromkeys(map(language_code, languages or ()))) or pivot_first(lexicon.languages)
    key = fold(pl.Series([word]))
    found = _meanings(lexicon, dict.fromkeys(codes, key)) or _by_id(lexicon, word.strip())
    for code in codes[:MAX_INFLECTED_LANGUAGES]:
        found = found or _meanings(lexicon, {code: inflections(code).lemmatise(key)})
    return [_sense(lexicon, synset, weights) for synset, weights in found.items()]


def _meanings(lexicon: Lexicon, keys: Mapping[str, pl.Series]) -> dict[int, dict[str, float]]:
    found: dict[int, dict[str, float]] = {}
    for language, key in keys.items():
        if (row := lexicon.lemmas(language).find(key)[0]) >= 0:
            senses = lexicon.senses(language)[[row]]
            for place in (-senses.data).argsort(kind="stable"):
                found.setdefault(int(senses.indices[place]), {})[language] = float(senses.data[place])
    return found


def _by_id(lexicon: Lexicon, name: str) -> dict[int, dict[str, float]]:
    def matches(ids: pl.Series) -> pl.Series:
        return (ids == name) | ids.str.starts_with(f"{name}@")

    aliased = lexicon.aliases["synset"].filter(matches(lexicon.aliases["alias"]))
    return {synset: {} for synset in (*matches(lexicon.synsets.strings).arg_true(), *aliased)}


def _sense(lexicon: Lexicon, synset: int, weights: Mapping[str, float]) -> Sense:
    languages = list(dict.fromkeys([*weights, *pivot_first(lexicon.languages)]))
    spellings = {code: rows for code in languages if len(rows := _of(lexicon.spellings(code), synset))}
    glosses = {
        code: rows[0, "gloss"] for code in languages if len(rows := _of(lexicon.glosses(code), synset))
    }
    sources = sorted({source for rows in spellings.values() for source in rows["source"]})
    relations = _of(lexicon.relations, synset).sort("type", "target")
    return Sense(
        synset=lexicon.synsets.strings[synset],
        pos=chr(lexicon.pos[synset]),
        named=bool(lexicon.named[synset]),
        languages=tuple(weights),
        count=ceil(max(weights.values(), default=1)) - 1,  # a weight is the count plus at most 1
        lemmas={code: tuple(dict.fromkeys(rows["lemma"])) for code, rows in spellings.items()},
        glosses=glosses,
        relations=tuple(
            Relation(kind, lexicon.synsets.strings[target], _name(lexicon, target, languages))
            for _, target, kind in relations.iter_rows()
        ),
        aliases=tuple(_of(lexicon.aliases, synset)["alias"]),
        sources=tuple(lexicon.sources[source] for source in sources),
    )


def _name(lexicon: Lexicon, synset: int, languages: Iterable[str]) -> str:
    names = (name for code in languages for name in _of(lexicon.names(code), synset)["name"])
    return str(next(names, lexicon.synsets.strings[synset]))


def _of(rows: pl.DataFrame, synset: int) -> pl.DataFrame:
    """The rows of one synset, from a frame sorted by synset."""
    numbers = rows["synset" if "synset" in rows else "source"].to_numpy()
    start, end = numbers.searchsorted(np.array([synset, synset + 1], numbers.dtype))
    return rows.slice(start, end - start)
