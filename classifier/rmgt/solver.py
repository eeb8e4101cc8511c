"""Equation 2 of the paper, a few classes at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from classifier.rmgt.multilevel import TOLERANCE, Solver
from kbindex.arrays import (
    Floats,
    Ints,
    Mask,
    inverse,
    locate,
    matrix,
    row_maxima,
    scale_rows,
    selector,
    take_rows,
    top_entries,
)
from kbindex.parallel import THREADS, in_parallel
from kbindex.progress import track

BLOCK_VALUES = 8_000_000
BLOCK_CLASSES = 32
"""Classes are solved for in dense blocks of at most these sizes."""


@dataclass(frozen=True, eq=False)
class Graph:
    edges: sparse.csr_array
    """D^-½ W D^-½. The normalised Laplacian is the identity minus this."""
    roots: Floats
    """The diagonal of D^½."""

    @classmethod
    def of(cls, neighbours: sparse.csr_array) -> Self:
        """With W = A + Aᵀ."""
        weights = neighbours.astype(np.float64)
        weights = weights + weights.T
        roots = np.sqrt(weights.sum(axis=1))
        scale = sparse.diags_array(inverse(roots))
        return cls(sparse.csr_array(scale @ weights @ scale), roots)


@dataclass(frozen=True, eq=False)
class Transduction:
    """Labels on a graph. Documents with no path to a label take no part: Δ_UU would be singular."""

    graph: Graph
    labelled: Mask
    targets: sparse.csr_array
    """Y: documents × classes, with ones in labelled rows only."""
    shares: Floats
    """The priors, in any unit. Those of classes without a label are ignored."""

    @cached_property
    def unlabelled(self) -> Ints:
        """U: the unlabelled documents that a label can reach."""
        # On a symmetric graph the strong components are the components, and need no transpose.
        components = connected_components(self.graph.edges, connection="strong")[1]
        return np.flatnonzero(np.isin(components, components[self.labelled]) & ~self.labelled)

    @cached_property
    def masses(self) -> Floats:
        """Nω, times the number of labels that a labelled document has on average."""
        shares = self.shares * (self.targets.sum(axis=0) > 0)
        labels = self.targets.nnz * (1 + len(self.unlabelled) / max(1, self.labelled.sum()))
        masses: Floats = labels * shares.astype(np.float64) / (shares.sum(dtype=np.float64) or 1)
        return masses

    def solution(self) -> Iterator[tuple[Ints, Floats, Floats]]:
        """Some classes at a time: their columns, and for `unlabelled` F and the scores.

        F grows with a document's degree, so a score is F divided by what a class of every labelled document
        would get from the first term. It is 0 where no label of the class reaches.
        """
        counts = self.targets.sum(axis=0)
        classes = np.flatnonzero(counts)
        if not len(self.unlabelled) or not len(classes):
            return
        width = np.clip(BLOCK_VALUES // len(self.unlabelled), 1, BLOCK_CLASSES)
        blocks = np.array_split(classes, min(len(classes), max(THREADS, -(-len(classes) // width))))
        solved = in_parallel(self._solver().solve, self._sides(blocks))
        spread, whole = np.hsplit(next(solved), 2)
        for columns, harmonic in zip(track(blocks, "Spreading labels", "blocks"), solved, strict=True):
            lacking = self.masses[columns] - counts[columns] - harmonic.sum(axis=0)
            values = harmonic + spread / spread.sum() * lacking
            yield columns, values, values.clip(0) * (harmonic > 0) / whole.clip(min=TOLERANCE)

    def scores(self, depth: int) -> sparse.csr_array:
        """Documents × classes, from 0 to 1: Y, and the `depth` best classes that reach each row of F."""
        documents, classes = self.targets.shape
        best = matrix([], [], (len(self.unlabelled), classes))
        for columns, _, found in self.solution():
            best = top_entries(
                best + sparse.csr_array(found, dtype=np.float32) @ selector(columns, classes), depth
            )
        best = take_rows(best, locate(self.unlabelled, np.arange(documents)))
        scores = scale_rows(best, 1 / row_maxima(best).clip(min=1)) + self.targets.astype(np.float32)
        scores.sort_indices()
        return scores

    def _solver(self) -> Solver:
        """For Δ_UU."""
        edges = self.graph.edges[self.unlabelled][:, self.unlabelled]
        identity = sparse.eye_array(len(self.unlabelled), format="csr")
        return Solver.of(identity - edges, self.graph.roots[self.unlabelled])

    def _sides(self, blocks: Sequence[Ints]) -> Iterator[Floats]:
        """First the columns 1 and −Δ_UL 1, then −Δ_UL Y_L for each block of classes."""
        edges, rows = self.graph.edges, self.unlabelled
        yield np.column_stack([np.ones(len(rows)), (edges @ self.labelled)[rows]])
        inflow = (edges @ self.targets)[rows].tocsc()
        yield from (inflow[:, columns].toarray(order="C") for columns in blocks)
