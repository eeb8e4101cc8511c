"""Solve a graph Laplacian's equations by conjugate gradients, helped by ever coarser copies of the graph.

Alone, conjugate gradients move a label one edge a step, and stall in each tight group of near duplicates.
The coarse graphs move whole groups at once, so a large corpus takes several times fewer steps.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kbindex.arrays import Floats, Ints, best_columns, inverse, scale_columns, selector

logger = logging.getLogger(__name__)

TOLERANCE = 1e-8
"""The relative error at which iteration ends. Each further digit costs about an eighth more time."""
ROUGH_DOCUMENTS = 50_000
ROUGH_TOLERANCE = 1e-5
"""A graph of more documents has approximate neighbours, so further digits would mean nothing."""
MOST_STEPS = 5000


@dataclass(frozen=True, eq=False)
class Level:
    """A graph's nodes in groups, which are the nodes of the next graph."""

    members: sparse.csr_array
    """Nodes × groups."""
    inverse_diagonal: Floats
    """Of the groups' Laplacian, as a column."""


@dataclass(frozen=True, eq=False)
class Solver:
    """In double precision: in single, rounding outweighs an edge that ties many duplicates to the rest."""

    laplacian: sparse.csr_array
    order: Ints
    """The caller's row for each of `laplacian`. A group's nodes stand together, for the processor's cache."""
    levels: list[Level]

    @classmethod
    def of(cls, laplacian: sparse.csr_array, roots: Floats) -> Self:
        """For part of a normalised Laplacian, and the `roots` of its nodes' degrees."""
        levels, homes = list(_coarsen(laplacian, roots)), [np.arange(len(roots))]
        for level in levels:
            homes.append(np.append(best_columns(level.members), -1)[homes[-1]])
        order = np.lexsort(homes)
        levels[:1] = [replace(first, members=first.members[order]) for first in levels[:1]]
        return cls(laplacian[order][:, order], order, levels)

    def solve(self, sides: Floats) -> Floats:
        """Unlike scipy's, solves for every column at once, and so reads the matrix once a step."""
        residual = np.ascontiguousarray(sides[self.order], np.float64)
        solution, direction = np.zeros_like(residual), self._guess(residual)
        error = _dots(residual, direction)
        enough = (ROUGH_TOLERANCE if len(sides) > ROUGH_DOCUMENTS else TOLERANCE) ** 2 * error
        for _ in range(MOST_STEPS):
            if (error <= enough).all():
                break
            image = self.laplacian @ direction
            step = (error > enough) * error * inverse(_dots(direction, image))
            residual -= np.multiply(image, step, out=image)
            solution += np.multiply(direction, step, out=image)
            guess = self._guess(residual)
            previous, error = error, _dots(residual, guess)
            direction *= error * inverse(previous)
            direction += guess
        else:
            logger.warning("the scores had not settled after %d steps; label more documents", MOST_STEPS)
        return solution[np.argsort(self.order)]

    def _guess(self, residual: Floats, depth: int = 0) -> Floats:
        """The preconditioner: what each node and each group would need if nothing else changed, added up."""
        own = residual * self.levels[depth - 1].inverse_diagonal if depth else residual
        if depth == len(self.levels):
            return own.copy()
        members = self.levels[depth].members
        guess: Floats = members @ self._guess(members.T @ residual, depth + 1)
        guess += own
        return guess


def _dots(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", left, right))


def _coarsen(laplacian: sparse.csr_array, roots: Floats) -> Iterator[Level]:
    """Each level has at most half the nodes of the one before."""
    while (groups := _groups(laplacian)).max(initial=-1) >= 0:
        members = sparse.diags_array(roots, format="csr") @ selector(groups, groups.max() + 1)
        laplacian, roots = members.T.tocsr() @ laplacian @ members, np.ones(members.shape[1])
        yield Level(members, inverse(laplacian.diagonal().clip(0))[:, None])


def _groups(laplacian: sparse.csr_array) -> Ints:
    """Join each node to the one that it has its strongest edge with. A node without edges gets -1."""
    diagonal = laplacian.diagonal()
    edges = scale_columns(
        sparse.diags_array(diagonal, format="csr") - laplacian, inverse(diagonal.clip(0)) ** 0.5
    )
    partners = best_columns(edges)
    components = connected_components(selector(partners, len(partners)), directed=False)[1]
    is_group = np.bincount(components) > 1
    groups: Ints = np.where(is_group, np.cumsum(is_group) - 1, -1)[components]
    return groups
