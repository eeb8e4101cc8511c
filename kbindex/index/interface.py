"""What every index can do."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
import polars as pl
from scipy import sparse

from kbindex.arrays import Floats, Ints, selector
from kbindex.corpus.document import Document
from kbindex.index.batch import Batch
from kbindex.index.cutoff import Cutoff
from kbindex.kb.lexicon import Lexicon
from kbindex.text.terms import Terms
from kbindex.vocabulary import Vocabulary

HITS = pl.Schema({"query": pl.Int32(), "place": pl.Int64(), "score": pl.Float32()})


@dataclass(frozen=True, eq=False)
class Queries:
    """Weighted terms of one language."""

    language: str
    terms: Vocabulary
    weights: sparse.csr_array
    """Queries × terms, all positive."""

    def over(self, terms: Vocabulary) -> sparse.csr_array:
        """The weights as `terms` × queries."""
        return (self.weights @ selector(terms.find(self.terms.strings), len(terms))).T.tocsr()

    def scores(self, documents: Terms) -> sparse.csr_array:
        """Documents × queries."""
        return documents.vectors() @ self.over(documents.vocabulary)


@dataclass(frozen=True)
class Added:
    """What `Index.add` did."""

    count: int
    """Documents read."""
    replaced: int
    """How many of them took the place of a document with the same id."""
    first_place: int
    """They are the documents from this place on."""


class Index(Protocol):
    """Stored documents. Terms follow from them and from `lexicon`, and are refreshed when that changes."""

    @property
    def lexicon(self) -> Lexicon: ...

    @property
    def cache(self) -> Path:
        """A folder for what is derived from exactly these documents and this knowledge base."""

    def add(self, documents: Iterable[Document]) -> Added:
        """Store documents. An id that is already there is replaced, and moves to the end."""

    def remove(self, ids: Collection[str]) -> int:
        """Delete documents, and say how many there were."""

    def status(self) -> Mapping[str, int]:
        """The number of documents in each language, by language code."""

    def ids(self) -> pl.DataFrame:
        """``place``, ``id`` and ``language`` of every document, in order of place."""

    def documents(self, places: Ints) -> list[Document]:
        """The documents at these places, in order of place."""

    def batches(self, language: str, places: Ints | None = None) -> Iterator[Batch]:
        """A language's documents, or only those at `places`, in order of place."""

    def frequencies(self, language: str, terms: Vocabulary) -> Ints:
        """How many of the language's documents contain each term."""

    def search(self, queries: Queries, cutoff: Cutoff) -> pl.DataFrame:
        """Rank the language's documents by the dot product of each query with `Terms.vectors`, and cut.

        The columns are those of `HITS`, in the order that `Cutoff.apply` gives.
        """


def all_batches(index: Index, places: Ints | None = None) -> Iterator[Batch]:
    """`Index.batches` of one language after another."""
    return (batch for language in index.status() for batch in index.batches(language, places))


def idf(frequencies: Ints | Floats, documents: int) -> Floats:
    """Inverse document frequency, smoothed as in scikit-learn."""
    weights: Floats = (1 + np.log((1 + documents) / (1 + frequencies))).astype(np.float32)
    return weights


def shuffled(ids: pl.Series) -> Ints:
    """A seeded order of documents that depends on their ids alone, not on how or where they are stored."""
    digests = b"".join(hashlib.blake2b(id_.encode(), digest_size=8).digest() for id_ in ids.to_list())
    return np.argsort(np.frombuffer(digests, "<u8"), kind="stable")
