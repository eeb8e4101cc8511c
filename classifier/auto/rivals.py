"""Topics that the user never listed: the knowledge base's own subject domains.

Some class always comes first, also for a document that belongs to none. Rivals show what else it could be
about. Arrays here have a column for each class, and then one for each rival.
"""

from functools import lru_cache

import numpy as np
from scipy import sparse

from classifier.auto.columns import SynsetColumns
from classifier.auto.neighbourhood import smooth
from classifier.auto.spreading import Spread
from kbindex.arrays import Floats, Ints, Mask, inverse, matrix
from kbindex.domains import domain_affinities
from kbindex.kb.lexicon import Lexicon
from kbindex.vocabulary import Vocabulary

FULL_LIST = 8
"""Fewer classes seldom cover a corpus, and are too few to tell what is usual, so rivals fill the list up.
In a longer list they would take documents from classes with weak names."""
SAME_TOPIC = 0.7
SAME_AS_UNKNOWN = 0.25
"""A rival whose scores have this cosine with a class's is that class by another name, or a part of it.
Less is enough if the knowledge base lacks the class's name, whose scores then show little of its topic."""
COMMON_SHARE = 0.7
"""A rival teaches with this much of its mean score taken off. Less lets the subject of the whole corpus crowd
out the classes; more lets a class without documents collect some."""


@lru_cache(maxsize=4)
def rival_topics(lexicon: Lexicon, domains: tuple[str, ...]) -> Spread:
    walked, ratios = domain_affinities(lexicon, domains)
    no_spellings = Vocabulary.of([]), matrix([], [], (0, ratios.shape[1]))
    return Spread(SynsetColumns.of(lexicon, walked), ratios, *no_spellings)


def list_mean(values: Floats, classes: int) -> Floats:
    """Each row's mean over the classes, in which the mean rival takes the empty places of a full list."""
    rivals = values.shape[1] - classes
    empty = max(0, FULL_LIST - classes) if rivals else int(classes == 1)
    weights = np.repeat([1, empty / max(rivals, 1)], [classes, rivals]) / (classes + empty)
    means: Floats = values @ weights.astype(np.float32)
    return means


def distinctive(scores: Floats, classes: int) -> Floats:
    """The scores without what each rival owes to the corpus as a whole, as "law" does among legal texts."""
    means = scores.sum(axis=0) / max(len(scores), 1)
    rest: Floats = scores - COMMON_SHARE * means.clip(0) * (np.arange(len(means)) >= classes)
    return rest


def contenders(scores: Floats, has_senses: Mask, graph: sparse.csr_array) -> Ints:
    """The columns that compete for documents: the classes, and the rivals that best cover what they leave.

    Without these, self-training would share out the off-topic documents, and learn the classes from them.
    """
    chosen = list(range(len(has_senses)))
    if len(chosen) >= FULL_LIST or not graph.nnz:  # too few documents to tell a rival from a synonym
        return np.array(chosen)
    smoothed = smooth(scores, graph, 0.6, 2)
    directions = smoothed * inverse(np.linalg.norm(smoothed, axis=0))
    is_other = (directions.T @ directions[:, chosen] < np.where(has_senses, SAME_TOPIC, SAME_AS_UNKNOWN)).all(
        1
    )
    while len(chosen) < FULL_LIST:
        gains = (smoothed - smoothed[:, chosen].max(axis=1, keepdims=True)).clip(0).sum(axis=0) * is_other
        if not gains.any():
            break
        chosen.append(int(gains.argmax()))
    return np.array(chosen)
