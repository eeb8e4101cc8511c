"""Learning from labels: kernel ridge regression on what the class names get wrong."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from kbindex.arrays import Floats, Ints, Mask, locate, selector
from kbindex.parallel import product

RIDGE = 0.8
"""Higher trusts each label less."""
VECTOR_WEIGHT = 0.7
"""How much the dense vectors count against the documents' spellings."""
BIAS = 0.03
"""How readily labels move a class's score for all documents alike."""
TRUST_PRIOR = 20.0
"""How many labels it takes to move the trust in the names from its starting value."""
SKILL_PRIOR = 50
"""With this many examples, half of the skill that they show is put down to chance."""
EXAMPLES_AT_ONCE = 4000
"""More examples are dealt into groups of this size whose solutions are averaged, so time stays linear."""
MOST_CLASSES = 4096
"""Only the classes that the names get most wrong are corrected, which bounds the memory."""
CLASSES_AT_ONCE = 128


@dataclass(frozen=True, eq=False)
class Examples:
    """What the user has said about some of the anchors."""

    rows: Ints
    positive: sparse.csr_array
    """Examples × classes."""
    negative: sparse.csr_array
    """Classes that were rejected."""
    complete: Mask
    """Whether an example has no classes but its positive ones."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: Ints) -> "Examples":
        return Examples(
            self.rows[chosen], self.positive[chosen], self.negative[chosen], self.complete[chosen]
        )


@dataclass(frozen=True, eq=False)
class Correction:
    trust: float
    """The factor on the names' scores that best predicts each example from the others."""
    skill: float
    """How well, from 0 to 1, the other examples predict what the names get wrong about each."""
    classes: Ints
    spellings: sparse.csr_array
    """Spellings × examples."""
    duals: Floats
    """Examples × `classes`."""
    vector_weights: Floats
    """Dimensions × `classes`."""

    @classmethod
    def fit(
        cls,
        examples: Examples,
        spellings: sparse.csr_array,
        vectors: Floats,
        guesses: sparse.csr_array,
        trust: float,
    ) -> Self:
        """Fit the labels minus `trust` times the `guesses`. The arrays have a row for each example."""
        errors = np.ravel((examples.positive + examples.negative + guesses * guesses).sum(axis=0))
        classes = np.sort(
            np.argsort(-errors, kind="stable")[: min(MOST_CLASSES, np.count_nonzero(errors > 0.05))]
        )
        known = examples.complete[:, None] | (
            (examples.positive + examples.negative)[:, classes].toarray() > 0
        )
        # The solution is linear in the targets, so labels and guesses are solved apart and joined afterwards.
        targets = np.hstack([part[:, classes].toarray() * known for part in (examples.positive, guesses)])
        duals, left_out = np.empty_like(targets), np.empty_like(targets)
        groups = -(-len(examples) // EXAMPLES_AT_ONCE)
        for group in range(groups):
            some = slice(group, None, groups)
            inverse = _inverse_kernel(spellings[some], vectors[some], RIDGE / groups)
            duals[some] = inverse @ targets[some] / groups
            left_out[some] = duals[some] * groups / inverse.diagonal()[:, None]  # leave-one-out residuals
        missed, guessed = np.hsplit(left_out, 2)
        fitted = (np.vdot(missed, guessed) + TRUST_PRIOR * trust) / (np.vdot(guessed, guessed) + TRUST_PRIOR)
        trust = max(0.0, float(fitted))
        wrong = targets[:, : len(classes)] - trust * targets[:, len(classes) :]
        foreseen = wrong - (missed - trust * guessed)
        skill = np.vdot(wrong, foreseen) / (np.linalg.norm(wrong) * np.linalg.norm(foreseen) + 1e-6)
        skill *= len(examples) / (len(examples) + SKILL_PRIOR)
        duals = duals[:, : len(classes)] - np.float32(trust) * duals[:, len(classes) :]
        return cls(
            trust,
            max(0.0, float(skill)),
            classes,
            spellings.T.tocsr(),
            duals,
            VECTOR_WEIGHT**2 * vectors.T @ duals,
        )

    def apply(self, spellings: sparse.csr_array, vectors: Floats) -> Floats:
        """Documents × `classes`."""
        shifts: Floats = vectors @ self.vector_weights + BIAS * self.duals.sum(axis=0)
        used = np.unique(spellings.indices)
        documents, examples = spellings[:, used], self.spellings[used]
        for first in range(0, len(self.classes), CLASSES_AT_ONCE):
            some = slice(first, first + CLASSES_AT_ONCE)
            shifts[:, some] += product(documents, product(examples, self.duals[:, some]))
        return shifts

    def weights(self, classes: Ints) -> tuple[Floats, Floats]:
        """Dimensions × these classes, and spellings × these classes."""
        chosen = selector(locate(self.classes, classes), len(self.classes)).T
        return self.vector_weights @ chosen, product(self.spellings, self.duals @ chosen)


def _inverse_kernel(spellings: sparse.csr_array, vectors: Floats, ridge: float) -> Floats:
    from scipy import linalg  # slow to import, and only labels need it

    kernel = (spellings @ spellings.T).toarray() + VECTOR_WEIGHT**2 * vectors @ vectors.T + BIAS
    kernel[np.diag_indices_from(kernel)] += ridge
    return np.asarray(linalg.inv(kernel, overwrite_a=True, check_finite=False))
