"""Equation 2 of the paper, by conjugate gradients and a few classes at a time."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kbindex.arrays import Floats, Ints, Mask, inverse, matrix, row_maxima, scale_rows, top_entries
from kbindex.parallel import THREADS, in_parallel
from kbindex.progress import track

logger = logging.getLogger(__name__)

TOLERANCE = 1e-8
"""The relative residual at which iteration ends. Each further digit costs about an eighth more time."""
ROUGH_DOCUMENTS = 50_000
ROUGH_TOLERANCE = 1e-5
"""A graph of more documents has approximate neighbours, so single precision and fewer digits lose nothing."""
MOST_STEPS = 5000
BLOCK_VALUES = 4_000_000
BLOCK_CLASSES = 32
"""Classes are solved for in dense blocks of at most these sizes."""


def normalised_graph(neighbours: sparse.csr_array) -> sparse.csr_array:
    """D^-½ W D^-½ for W = A + Aᵀ. The normalised Laplacian is the identity minus this."""
    weights = neighbours.astype(np.float64)
    weights = weights + weights.T
    scale = sparse.diags_array(inverse(np.sqrt(weights.sum(axis=1))))
    return sparse.csr_array(scale @ weights @ scale)


@dataclass(frozen=True, eq=False)
class Transduction:
    """Labels on a graph. Documents with no path to a label take no part: Δ_UU would be singular."""

    graph: sparse.csr_array
    """From `normalised_graph`."""
    labelled: Mask
    targets: sparse.csr_array
    """Y: documents × classes, with ones in labelled rows only."""
    shares: Floats
    """The priors, in any unit. Those of classes without a label are ignored."""

    @cached_property
    def unlabelled(self) -> Ints:
        """U: the unlabelled documents that a label can reach."""
        # On a symmetric graph the strong components are the components, and need no transpose.
        components = connected_components(self.graph, connection="strong")[1]
        return np.flatnonzero(np.isin(components, components[self.labelled]) & ~self.labelled)

    @cached_property
    def masses(self) -> Floats:
        """Nω, times the number of labels that a labelled document has on average."""
        shares = self.shares * (self.targets.sum(axis=0) > 0)
        labels = self.targets.nnz * (1 + len(self.unlabelled) / max(1, self.labelled.sum()))
        masses: Floats = labels * shares.astype(np.float64) / (shares.sum(dtype=np.float64) or 1)
        return masses

    def solution(self) -> Iterator[tuple[Ints, Floats, Floats]]:
        """Some classes at a time: their columns, and for `unlabelled` equation 2's first term and F."""
        counts = self.targets.sum(axis=0)
        classes = np.flatnonzero(counts)
        if not len(self.unlabelled) or not len(classes):
            return
        inflow = (self._edges @ self.targets).tocsc()  # −Δ_UL Y_L
        spread = self._totals[:, 0] / self._totals[:, 0].sum()

        def block(columns: Ints) -> tuple[Ints, Floats, Floats]:
            harmonic = conjugate_gradients(self._laplacian, inflow[:, columns].toarray(order="C"))
            lacking = self.masses[columns] - counts[columns] - harmonic.sum(axis=0, dtype=np.float64)
            return columns, harmonic, harmonic + np.outer(spread, lacking)

        width = np.clip(BLOCK_VALUES // len(self.unlabelled), 1, BLOCK_CLASSES)
        blocks = np.array_split(classes, min(len(classes), max(THREADS, -(-len(classes) // width))))
        yield from track(in_parallel(block, blocks), "Spreading labels", "blocks", len(blocks))

    def scores(self, depth: int) -> sparse.csr_array:
        """Documents × classes, from 0 to 1: Y, and in each row of F the `depth` best classes that reach it.

        F grows with a document's degree, so each row is divided by what a class of every labelled document
        would get from the first term.
        """
        shape = self.targets.shape
        best = matrix([], [], shape)
        for columns, harmonic, values in self.solution():
            rows, places = np.nonzero((values > 0) & (harmonic > 0))
            found = values[rows, places] / self._totals[rows, 1].clip(min=TOLERANCE)
            best = top_entries(best + matrix(self.unlabelled[rows], columns[places], shape, found), depth)
        scores = scale_rows(best, 1 / row_maxima(best).clip(min=1)) + self.targets.astype(np.float32)
        scores.sort_indices()
        return scores

    @cached_property
    def _edges(self) -> sparse.csr_array:
        return self.graph[self.unlabelled]

    @cached_property
    def _laplacian(self) -> sparse.csr_array:
        """Δ_UU."""
        laplacian = sparse.eye_array(len(self.unlabelled), format="csr") - self._edges[:, self.unlabelled]
        return laplacian.astype(np.float32 if len(self.unlabelled) > ROUGH_DOCUMENTS else np.float64)

    @cached_property
    def _totals(self) -> Floats:
        """The columns Δ_UU⁻¹ 1 and −Δ_UU⁻¹ Δ_UL 1."""
        sides = np.column_stack([np.ones(len(self.unlabelled)), self._edges @ self.labelled])
        return conjugate_gradients(self._laplacian, sides)


def conjugate_gradients(system: sparse.csr_array, sides: Floats) -> Floats:
    """Unlike scipy's, solves for every column at once, and so reads the matrix once a step."""
    sides = sides.astype(system.dtype, copy=False)

    def dots(left: Floats, right: Floats) -> Floats:
        return np.asarray(np.einsum("ij,ij->j", left, right, dtype=np.float64), system.dtype)

    solution, residual, direction = np.zeros_like(sides), sides.copy(), sides.copy()
    error = dots(residual, residual)
    enough = (TOLERANCE if system.dtype == np.float64 else ROUGH_TOLERANCE) ** 2 * error
    for _ in range(MOST_STEPS):
        if (error <= enough).all():
            return solution
        image = system @ direction
        step = (error > enough) * error * inverse(dots(direction, image))
        residual -= np.multiply(image, step, out=image)
        solution += np.multiply(direction, step, out=image)
        previous, error = error, dots(residual, residual)
        direction *= error * inverse(previous)
        direction += residual
    logger.warning("the scores had not settled after %d steps; label more documents", MOST_STEPS)
    return solution
