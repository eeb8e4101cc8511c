"""Equation 2 of the paper, a few classes at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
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

BLOCK_VALUES = 16_000_000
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
        """Some classes at a time: their columns, and for `unlabelled` F and the factor that makes it a score.

        F grows with a document's degree, so each row is divided by what a class of every labelled document
        would get from the first term. Where no label of a class reaches, its factor is 0.
        """
        counts = self.targets.sum(axis=0)
        classes = np.flatnonzero(counts)
        if not len(self.unlabelled) or not len(classes):
            return
        edges = self.graph.edges[self.unlabelled]
        laplacian = sparse.eye_array(len(self.unlabelled), format="csr") - edges[:, self.unlabelled]  # Δ_UU
        solver = Solver.of(laplacian, self.graph.roots[self.unlabelled])
        totals = np.column_stack([np.ones(len(self.unlabelled)), edges @ self.labelled])  # 1 and −Δ_UL 1
        inflow = (edges @ self.targets).tocsc()  # −Δ_UL Y_L
        del edges, laplacian

        width = np.clip(BLOCK_VALUES // len(self.unlabelled), 1, BLOCK_CLASSES)
        blocks = np.array_split(classes, min(len(classes), max(THREADS, -(-len(classes) // width))))
        sides = (inflow[:, columns].astype(solver.laplacian.dtype).toarray() for columns in blocks)
        solved = in_parallel(solver.solve, chain([np.hstack([totals, next(sides)])], sides))
        spread, whole, first = np.hsplit(next(solved), [1, 2])
        spread, scale = spread / spread.sum(dtype=np.float64), 1 / whole.clip(min=TOLERANCE)
        for columns, harmonic in zip(
            track(blocks, "Spreading labels", "blocks"), chain([first], solved), strict=True
        ):
            lacking = self.masses[columns] - counts[columns] - harmonic.sum(axis=0, dtype=np.float64)
            yield columns, harmonic + spread * lacking, scale * (harmonic > 0)

    def scores(self, depth: int) -> sparse.csr_array:
        """Documents × classes, from 0 to 1: Y, and the `depth` best classes that reach each row of F."""
        shape = self.targets.shape
        best = matrix([], [], shape)
        for columns, values, factors in self.solution():
            found = sparse.csr_array((values * factors).clip(0).astype(np.float32))
            placed = take_rows(found, locate(self.unlabelled, np.arange(shape[0]))) @ selector(
                columns, shape[1]
            )
            best = top_entries(best + placed, depth)
        scores = scale_rows(best, 1 / row_maxima(best).clip(min=1)) + self.targets.astype(np.float32)
        scores.sort_indices()
        return scores
