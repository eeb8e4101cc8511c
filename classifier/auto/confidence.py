"""How sure a ranking of broad classes is."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kbindex.arrays import Floats, Ints

OWN_SHARE = 0.3
"""A document's own part, against its neighbours', in how sure its best class is."""
CLEAR_LEAD = 0.125
"""A rival that leads by less counts in proportion, so that scores do not jump."""
HANDICAP = 1.5
"""In log odds, what a class gains against a contending rival by having been asked for."""
SURE = 2.0
"""The log odds beyond which a lead over the other classes says no more: it is as large when all are wrong."""


@dataclass(frozen=True, eq=False)
class Confidence:
    sharpness: float
    """The factor that makes final scores logits."""
    first: Floats
    """The anchors' scores before self-training, for the classes and then every rival."""
    reliance: Floats
    """How far each class rests on its name, from 0 to 1. Rivals count against it that much."""

    def cues(self, scores: Floats, columns: Ints, first: Floats, links: sparse.csr_array) -> Floats:
        """For each of a document's ranked `columns`: its log odds, its score, and for the document's best
        class the score before self-training and how few rivals beat that."""
        classes, best = len(self.reliance), columns[:, :1]
        logits = self.sharpness * scores.astype(np.float64)
        logits[:, classes:] -= HANDICAP
        shares = np.take_along_axis(softmax(logits), columns, axis=1)
        standing = (np.log(shares + 1e-12) - np.log(1.01 - shares)).clip(max=SURE)

        near = np.where(np.diff(links.indptr)[:, None] > 0, links @ self.first, OWN_SHARE * first)
        around = OWN_SHARE * first + (1 - OWN_SHARE) * near
        lead = np.take_along_axis(around, best, axis=1)
        beaten = ((around[:, classes:] - lead) / CLEAR_LEAD).clip(0, 1).sum(axis=1, keepdims=True)
        beaten *= self.reliance[best]
        cues = np.broadcast_arrays(
            standing, np.take_along_axis(scores, columns, axis=1), lead, -np.log1p(beaten)
        )
        return np.stack(cues, axis=-1).reshape(-1, len(cues))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares
