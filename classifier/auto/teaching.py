"""Self-training: the documents that a class is surest of teach a linear model what else belongs to it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from classifier.auto.correction import Examples
from classifier.auto.neighbourhood import smooth
from kbindex.arrays import Floats, Ints

FIRST_SHARE = 0.8
"""The share of the first scores that comes from neighbours."""
SHARE = 0.75
"""The same for the taught model's scores."""
STEPS = 6
ROUNDS = 4
RIDGE = 10.0
"""Keeps the model weak where the documents are few, or too short to resemble each other."""
LESSON_WEIGHT = 20.0
"""How much the taught model counts against the first scores."""
SMALL_CLASS = 0.05
"""Classes teach equally whatever their size, but less below this fraction of the mean size: such a class
may have no documents at all, and must not recruit any."""
TIE = 1e-4
"""Classes whose names mean the same score alike, up to rounding, and learn from the same documents."""


@dataclass(frozen=True, eq=False)
class Lesson:
    weights: Floats
    """(Dimensions + 1) × classes: the taught model. The last row is its constant."""
    lent: Floats
    """Anchors × classes: what a document gains by having an anchor as its neighbour."""

    @classmethod
    def teach(
        cls, scores: Floats, vectors: Floats, graph: sparse.csr_array, examples: Examples, rounds: int
    ) -> tuple[Self, Floats]:
        """The lesson, and what the anchors gain by it, each as if it had not been among the teachers."""
        inputs = _with_constant(vectors)
        weights, gains = np.zeros((inputs.shape[1], scores.shape[1]), np.float32), np.zeros_like(scores)
        smoothed, current = np.zeros_like(scores), smooth(scores, graph, FIRST_SHARE, STEPS)
        for _ in range(rounds):
            weights, left_out = _regress(inputs, *_teachers(current, examples))
            smoothed = LESSON_WEIGHT * smooth(left_out, graph, SHARE, STEPS)
            gains = LESSON_WEIGHT * (1 - SHARE) * left_out + SHARE * (graph @ smoothed)
            current = scores + gains
        return cls(LESSON_WEIGHT * weights, SHARE * smoothed), gains

    def apply(self, vectors: Floats, links: sparse.csr_array) -> Floats:
        gains: Floats = (1 - SHARE) * _with_constant(vectors) @ self.weights + links @ self.lent
        return gains


def _teachers(scores: Floats, examples: Examples) -> tuple[Floats, Floats]:
    """Each document's presumed class, and its weight: its rank by margin among that class's documents."""
    scores, classes = scores.copy(), scores.shape[1]
    rejected = examples.negative.tocoo()
    scores[examples.rows[rejected.row], rejected.col] = scores.min(initial=0)
    tops = scores.max(axis=1, keepdims=True)
    is_best = scores >= tops - TIE
    margins = (tops - np.where(is_best, scores.min(axis=1, keepdims=True), scores)).min(axis=1)
    targets, weights = is_best.astype(np.float32), _ranks(margins, is_best.argmax(axis=1)) * (margins > TIE)

    told = examples.complete | (np.diff(examples.positive.indptr) > 0)
    given = np.pad(examples.positive[told].toarray(), ((0, 0), (0, classes - examples.positive.shape[1])))
    targets[examples.rows[told]], weights[examples.rows[told]] = given, 1
    sizes = weights @ targets
    weights /= np.maximum(targets @ sizes, 1) + SMALL_CLASS * sizes.mean()
    return targets, weights * (np.count_nonzero(weights) / max(weights.sum(), 1e-9))


def _ranks(values: Floats, groups: Ints) -> Floats:
    """Each value's place within its group, from just over 0 to 1."""
    order, sizes = np.lexsort((values, groups)), np.bincount(groups)
    ranks = np.empty(len(values), np.float32)
    ranks[order] = (np.arange(1, len(values) + 1) - (np.cumsum(sizes) - sizes)[groups[order]]) / sizes[
        groups[order]
    ]
    return ranks


def _regress(inputs: Floats, targets: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Weighted ridge regression, and its leave-one-out predictions."""
    weighted = inputs * weights[:, None].astype(np.float32)
    inverse = np.linalg.inv(weighted.T @ inputs + RIDGE * np.eye(inputs.shape[1])).astype(np.float32)
    coefficients = inverse @ (weighted.T @ targets)
    leverage = np.einsum("ij,ij->i", inputs @ inverse, weighted)[:, None]
    return coefficients, (inputs @ coefficients - leverage * targets) / (1 - leverage)


def _with_constant(vectors: Floats) -> Floats:
    return np.hstack([vectors, np.ones((len(vectors), 1), np.float32)])
