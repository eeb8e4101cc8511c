"""From a ranking to probabilities, and the probability at which a class becomes a label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from kbindex.arrays import Floats, Ints, Mask, matrix

PRIOR_PAIRS = 10.0
"""How firmly fitted weights are held to the default ones."""
THRESHOLD_LABELS = 50
"""With this many labels the threshold moves half way from its default to the one that suits them best."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each document's better classes."""

    shape: tuple[int, int]
    rows: Ints
    columns: Ints
    cues: Floats
    """Pairs × cues, higher being better. The first is the pair's standing among the document's classes, and
    no other contradicts it within a document."""

    def of(self, documents: Ints) -> "Candidates":
        kept = np.isin(self.rows, documents)
        return Candidates(self.shape, self.rows[kept], self.columns[kept], self.cues[kept])


@dataclass(frozen=True)
class Calibration:
    weights: tuple[float, ...]
    """Of a logistic regression on the cues; the last is its constant."""
    threshold: float
    """F1 is highest at about half the F1 that can be reached. Above that, precision gains."""

    def probabilities(self, candidates: Candidates) -> sparse.csr_array:
        """Documents × classes."""
        return matrix(candidates.rows, candidates.columns, candidates.shape, self._predict(candidates.cues))

    def fit(self, held_out: Sequence[Candidates], right: sparse.csr_array, labels: int) -> Self:
        """Adapt to candidates whose documents were not learnt from. They have `labels` labels in all."""
        from scipy.optimize import minimize

        cues = np.concatenate([part.cues for part in held_out]).astype(np.float64)
        if not len(cues):
            return self
        is_right = np.concatenate([right[part.rows, part.columns] > 0 for part in held_out if len(part.rows)])
        inputs, prior = np.column_stack([cues, np.ones(len(cues))]), np.array(self.weights)

        def loss(weights: Floats) -> tuple[float, Floats]:
            logits, drift = inputs @ weights, weights - prior
            value = (np.logaddexp(0, logits) - is_right * logits).sum() + PRIOR_PAIRS * drift @ drift / 2
            return value, inputs.T @ (_sigmoid(logits) - is_right) + PRIOR_PAIRS * drift

        # Weights of at least zero keep each document's classes in their order.
        bounds = [(0.01, None), *[(0, None)] * (len(prior) - 2), (None, None)]
        fitted = replace(self, weights=tuple(minimize(loss, prior, jac=True, bounds=bounds).x.tolist()))
        best, share = (
            _best_threshold(fitted._predict(cues), is_right, labels),
            labels / (labels + THRESHOLD_LABELS),
        )
        return replace(fitted, threshold=share * best + (1 - share) * self.threshold)

    def _predict(self, cues: Floats) -> Floats:
        return _sigmoid(cues @ np.array(self.weights[:-1]) + self.weights[-1])


def _best_threshold(probabilities: Floats, is_right: Mask, labels: int) -> float:
    """The one with the highest micro-F1."""
    order = np.argsort(-probabilities, kind="stable")
    f1 = 2 * np.cumsum(is_right[order]) / (np.arange(1, len(order) + 1) + labels)
    return float(probabilities[order[f1.argmax()]]) if f1.any() else 1.0


def _sigmoid(logits: Floats) -> Floats:
    probabilities: Floats = np.exp(-np.logaddexp(0, -logits))
    return probabilities
