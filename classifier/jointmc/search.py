"""Algorithm 1, lines 20 to 26: run the classes as queries on an index."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from classifier.method import Model
from classifier.predictions import Evidence
from kbindex.arrays import Floats, Ints, locate, matrix, take_rows
from kbindex.index.batch import Batch
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import HITS, Index, Queries
from kbindex.progress import track

QUERIES_AT_ONCE = 1024
"""Bounds the pairs in memory when no class is cut short."""


def run_queries(index: Index, queries: Queries, cutoff: Cutoff, depth: int) -> tuple[pl.DataFrame, Floats]:
    """Cut each class's ranking, and keep each document's `depth` best pairs of those that remain.

    Also gives the lowest score that each class kept, by which new documents can be cut alike.
    """
    best = HITS.to_frame()
    floors = np.full(queries.weights.shape[0], cutoff.score, np.float32)
    for hits in _hits(index, queries, cutoff):
        score = pl.col("score")
        is_full = pl.len() >= cutoff.count if cutoff.count else pl.lit(False)
        floor = pl.when(is_full).then(score.min()).otherwise(score.max() * cutoff.fraction)
        lowest = hits.group_by("query").agg(floor.clip(cutoff.score).alias("floor"))
        floors[lowest["query"].to_numpy()] = lowest["floor"].to_numpy()
        best = Cutoff(depth).apply(pl.concat([best, hits]), "place", "query")
    return best, floors


def _hits(index: Index, queries: Queries, cutoff: Cutoff) -> Iterator[pl.DataFrame]:
    for first in track(
        range(0, queries.weights.shape[0], QUERIES_AT_ONCE), f"Searching ({queries.language})"
    ):
        some = replace(queries, weights=queries.weights[first : first + QUERIES_AT_ONCE])
        yield index.search(some, cutoff).with_columns(pl.col("query") + first)


@dataclass(frozen=True, eq=False)
class Searched:
    """The scores that an index gave to a model's queries."""

    model: Model
    places: Ints
    """Sorted."""
    scores: sparse.csr_array
    """Places × classes."""

    @classmethod
    def of(cls, model: Model, hits: pl.DataFrame) -> Self:
        places, rows = np.unique(hits["place"].to_numpy(), return_inverse=True)
        return cls(
            model, places, matrix(rows, hits["query"], (len(places), len(model.taxonomy)), hits["score"])
        )

    @property
    def cutoff(self) -> Cutoff:
        return self.model.cutoff

    def score(self, batch: Batch) -> sparse.csr_array:
        return take_rows(self.scores, locate(self.places, batch.places))

    def explain(self, batch: Batch, rows: Ints, columns: Ints) -> list[tuple[Evidence, ...]]:
        return self.model.explain(batch, rows, columns)

    def reason(self, language: str) -> str:
        return self.model.reason(language)
