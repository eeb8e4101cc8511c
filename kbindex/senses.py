"""What terms may mean, and what synsets are called."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import polars as pl
from scipy import sparse

from kbindex.arrays import Floats, Ints, Mask, locate, scale_columns, take_rows, unit_rows
from kbindex.kb.lexicon import Lexicon
from kbindex.storage import Arrays, cached_arrays
from kbindex.vocabulary import pick

PIVOT = "en"
"""The language with sense counts and glosses, from which the others borrow."""


def sense_priors(lexicon: Lexicon, language: str, terms: pl.Series) -> sparse.csr_array:
    """Terms × synsets: the probability of each sense, with an empty row for an unknown term.

    A term that its language lacks is looked up as English, as names and jargon often are.
    """
    rows = lexicon.lemmas(language).find(terms)
    priors = take_rows(_priors(lexicon, language), rows)
    if language != PIVOT:
        borrowed = np.where(rows < 0, lexicon.lemmas(PIVOT).find(terms), -1)
        priors = priors + take_rows(_priors(lexicon, PIVOT), borrowed)
    priors.sort_indices()
    return priors


@lru_cache(maxsize=4)
def commonness(lexicon: Lexicon) -> Floats:
    """Each synset's share of the words in sense-tagged English text."""

    def build() -> Arrays:
        senses = lexicon.senses(PIVOT)
        counts = np.bincount(senses.indices, np.ceil(senses.data) - 1, senses.shape[1])
        return {"shares": (counts / max(counts.sum(), 1)).astype(np.float32)}

    shares: Floats = cached_arrays(lexicon.cache / "commonness-1", build)["shares"]
    return shares


def pivot_first(languages: Iterable[str]) -> list[str]:
    return sorted(languages, key=lambda language: language != PIVOT)


def is_noun(lexicon: Lexicon) -> Mask:
    nouns: Mask = lexicon.pos == ord("n")
    return nouns


def lemmas_of(lexicon: Lexicon, language: str, synsets: Ints) -> sparse.csr_array:
    """Synsets × the language's lemmas: how likely each lemma is to mean the synset."""
    return take_rows(_tables(lexicon, language)["lemmas"], synsets)


def synset_names(lexicon: Lexicon, synsets: Ints, language: str = PIVOT) -> pl.Series:
    """Each synset's name in `language`, else in English, else its id. Null for -1."""
    names = pl.repeat(None, len(synsets), dtype=pl.String, eager=True)
    for table in (lexicon.names(language), lexicon.names(PIVOT)):
        names = names.fill_null(column_of(table, "name", synsets))
    return names.fill_null(synset_ids(lexicon, synsets))


def synset_ids(lexicon: Lexicon, synsets: Ints) -> pl.Series:
    """Null for -1."""
    return pick(lexicon.synsets.strings, synsets)


def column_of(table: pl.DataFrame, column: str, synsets: Ints) -> pl.Series:
    """The value for each synset in one of the lexicon's tables, or null."""
    return pick(table[column], locate(table["synset"].to_numpy(), synsets))


def _priors(lexicon: Lexicon, language: str) -> sparse.csr_array:
    return _tables(lexicon, language)["priors"]


@lru_cache(maxsize=64)
def _tables(lexicon: Lexicon, language: str) -> Arrays:
    def build() -> Arrays:
        senses = lexicon.senses(language)
        if language != PIVOT:
            # English counts say how common a concept is, but less reliably than for English: hence the root.
            senses = scale_columns(senses, np.sqrt(1 + lexicon.senses(PIVOT).sum(axis=0)))
        priors = unit_rows(senses, order=1)
        return {"priors": priors, "lemmas": priors.T.tocsr()}

    return cached_arrays(lexicon.cache / "senses-1" / language, build)
