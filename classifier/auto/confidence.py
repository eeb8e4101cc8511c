"""How sure a ranking of broad classes is.

Some class always comes first, also for a document that belongs to none. So a document's best class is
compared with rivals that the user never listed: the knowledge base's own subject domains.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from classifier.auto.columns import SynsetColumns
from classifier.auto.spreading import Spread
from kbindex.arrays import Floats, Ints, Mask, matrix
from kbindex.domains import domain_affinities
from kbindex.kb.lexicon import Lexicon
from kbindex.vocabulary import Vocabulary

OWN_SHARE = 0.3
"""A document's own part, against its neighbours', in how sure its best class is."""
USUAL_RIVALS = 1
"""A class with labels does not rest on its name, so no more rival topics than this count against it."""
CLEAR_LEAD = 0.2
"""A rival that leads by less counts in proportion, so that scores do not jump."""
SURE = 2.0
"""The log odds beyond which a lead over the other classes says no more: it is as large when all are wrong."""


@lru_cache(maxsize=4)
def rival_topics(lexicon: Lexicon, domains: tuple[str, ...]) -> Spread:
    walked, ratios = domain_affinities(lexicon, domains)
    no_spellings = Vocabulary.of([]), matrix([], [], (0, ratios.shape[1]))
    return Spread(SynsetColumns.of(lexicon, walked), ratios, *no_spellings)


@dataclass(frozen=True, eq=False)
class Confidence:
    sharpness: float
    """The factor that makes final scores logits."""
    first: Floats
    by_name: Floats
    by_rival: Floats
    """The anchors' scores: before self-training, by the names alone, and for the rival topics."""
    has_labels: Mask
    """For each class."""

    def cues(
        self,
        scores: Floats,
        columns: Ints,
        first: Floats,
        by_name: Floats,
        by_rival: Floats,
        links: sparse.csr_array,
    ) -> Floats:
        """For each of a document's ranked `columns`: its log odds, its score, and for the document's best
        class the score before self-training and how few rivals beat its name."""
        shares = np.take_along_axis(softmax(self.sharpness * scores.astype(np.float64)), columns, axis=1)
        standing = (np.log(shares + 1e-12) - np.log(1.01 - shares)).clip(max=SURE)
        best = columns[:, :1]

        def with_neighbours(own: Floats, anchors: Floats) -> Floats:
            near = np.where(np.diff(links.indptr)[:, None] > 0, links @ anchors, OWN_SHARE * own)
            return OWN_SHARE * own + (1 - OWN_SHARE) * near

        lead = np.take_along_axis(with_neighbours(first, self.first), best, axis=1)
        named = np.take_along_axis(with_neighbours(by_name, self.by_name), best, axis=1)
        beaten = (
            ((with_neighbours(by_rival, self.by_rival) - named) / CLEAR_LEAD)
            .clip(0, 1)
            .sum(axis=1, keepdims=True)
        )
        beaten = np.where(self.has_labels[best], beaten.clip(max=USUAL_RIVALS), beaten)
        cues = np.broadcast_arrays(
            standing, np.take_along_axis(scores, columns, axis=1), lead, -np.log1p(beaten)
        )
        return np.stack(cues, axis=-1).reshape(-1, len(cues))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares
