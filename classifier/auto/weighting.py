"""Documents as weighted terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from kbindex.arrays import Floats, Ints, take_rows, unit_rows, with_data
from kbindex.concepts import concept_graph
from kbindex.index.batch import Batch
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import commonness, sense_priors
from kbindex.text.tokens import Tokens, unaccented
from kbindex.vocabulary import Vocabulary

OPENING = 200
"""A word this many tokens into a text counts half as much as its first: texts state their subject early."""
TITLE_BONUS = 1.5
"""What a word gains by standing in the title."""
PRIOR_DOCUMENTS = 30
"""How many documents the knowledge base's own word frequencies are worth. They carry a tiny corpus."""
PRIOR_LENGTH = 200
"""The content words in such a document."""
COGNATE_LETTERS = 6
"""Words that start with this many like letters share a feature: "Molekül", "molécule", "molecular"."""

_ALIKE = {"ph": "f", "h": "", "k": "c", "z": "c", "y": "i"} | {2 * letter: letter for letter in "cflmnprst"}
_COGNATE = (
    pl.when(pl.first().str.contains(" ", literal=True))
    .then(pl.first())
    .otherwise(pl.first().str.replace_many(_ALIKE, leftmost=True).str.head(COGNATE_LETTERS) + "-")
)


def spellings(terms: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each term without accents, and a key that it shares with its cognates."""
    plain = unaccented(terms)
    return plain, plain.to_frame().select(_COGNATE).to_series()


def prominence(tokens: Tokens, rows: Ints, starts: Ints) -> Floats:
    """The weight of what starts at these tokens of these documents."""
    depths = (starts - tokens.bounds[rows]).astype(np.float32)
    weights: Floats = 1 / (1 + depths / OPENING) + np.float32(TITLE_BONUS) * (
        depths < tokens.title_lengths[rows]
    )
    return weights


@dataclass(frozen=True, eq=False)
class Glossary:
    """What is known of some terms of one language. Batches that are fitted together share one."""

    lexicon: Lexicon
    language: str
    terms: Vocabulary

    @cached_property
    def senses(self) -> sparse.csr_array:
        """Terms × synsets."""
        return sense_priors(self.lexicon, self.language, self.terms.strings)

    @cached_property
    def profiles(self) -> sparse.csr_array:
        """Terms × synsets: the close surroundings of each term's senses."""
        return concept_graph(self.lexicon).profiles(self.senses)

    @cached_property
    def spellings(self) -> tuple[pl.Series, pl.Series]:
        return spellings(self.terms.strings)


@dataclass(frozen=True, eq=False)
class Bag:
    """A batch, with what every later step needs to know of its terms."""

    batch: Batch
    glossary: Glossary
    entries: Ints
    """Each term's place in the glossary; -1 for one that none of the documents has."""
    counts: sparse.csr_array
    """Documents × terms: occurrences, weighted by prominence."""
    senses: sparse.csr_array
    """Terms × synsets."""
    idf: Floats

    @property
    def terms(self) -> pl.Series:
        return self.batch.terms.vocabulary.strings

    @cached_property
    def vectors(self) -> sparse.csr_array:
        """Documents × terms: tf-idf of unit length."""
        return unit_rows(with_data(self.counts, np.log1p(self.counts.data) * self.idf[self.counts.indices]))

    @cached_property
    def glossary_vectors(self) -> sparse.csr_array:
        """The same over the glossary's terms."""
        parts = self.vectors.data, self.entries[self.vectors.indices], self.vectors.indptr
        return sparse.csr_array(parts, (len(self.batch), len(self.glossary.terms)))


@dataclass(frozen=True, eq=False)
class Frequencies:
    """How many of a language's documents hold each term."""

    terms: Vocabulary
    counts: Ints
    documents: Ints

    @classmethod
    def of(cls, parts: Sequence[tuple[Vocabulary, sparse.csr_array]]) -> Self:
        """From matrices of documents × terms, each with its vocabulary."""
        tables = [
            pl.DataFrame({"term": terms.strings, "count": np.bincount(counts.indices, minlength=len(terms))})
            for terms, counts in parts
        ]
        total = pl.concat(tables).filter(pl.col("count") > 0).group_by("term").sum().sort("term")
        documents = sum(counts.shape[0] for _, counts in parts)
        return cls(Vocabulary(total["term"]), total["count"].to_numpy(), np.array(documents))

    def find(self, terms: pl.Series) -> Ints:
        counts: Ints = np.append(self.counts, 0)[self.terms.find(terms)]
        return counts


def weighted_counts(batch: Batch) -> sparse.csr_array:
    terms = batch.terms
    return terms.counts(prominence(terms.tokens, terms.rows, terms.starts))


def bag_of(
    batch: Batch, counts: sparse.csr_array, glossary: Glossary, frequencies: Mapping[str, Frequencies]
) -> Bag:
    terms = batch.terms.vocabulary.strings
    entries = glossary.terms.find(terms)
    senses = take_rows(glossary.senses, entries)
    seen = frequencies.get(batch.language)
    holding, documents = (seen.find(terms), seen.documents) if seen else (0, 0)
    expected = PRIOR_DOCUMENTS * -np.expm1(-PRIOR_LENGTH * (senses @ commonness(glossary.lexicon)))
    idf = np.log((documents + PRIOR_DOCUMENTS + 1) / (holding + expected + 0.5))
    return Bag(batch, glossary, entries, counts, senses, idf.astype(np.float32))
