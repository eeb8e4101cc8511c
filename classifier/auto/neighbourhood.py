"""The graph of similar documents."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from scipy import sparse

from classifier.neighbours import compare_all, positive_cosines
from kbindex.arrays import Floats, Ints, matrix, unit_rows

NEIGHBOURS = 15
FOREIGN_NEIGHBOURS = 5
"""The nearest documents are mostly in one's own language, so these are added to tie languages together."""
DOCUMENTS_PER_NEIGHBOUR = 20
"""A small corpus gives each document fewer neighbours, or they would be of every class."""
KEPT_LANGUAGES = 10
"""At most this many large languages keep their own copy of the vectors."""


@dataclass(frozen=True, eq=False)
class Anchors:
    """The documents that a model was fitted on, among which any document finds its neighbours."""

    ids: pl.Series
    languages: pl.Series
    vectors: Floats
    _sides: dict[str, list[tuple[Ints, Floats]]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.ids)

    def links(self, vectors: Floats, language: str) -> sparse.csr_array:
        """New documents × anchors, each row summing to 1."""
        return unit_rows(self._similar(vectors, language, among_anchors=False), order=1)

    def graph(self) -> sparse.csr_array:
        """The same among the anchors, where a link counts for both its ends."""
        if not len(self):
            return matrix([], [], (0, 0))
        rows = [self._speaking(language) for language in self.languages.unique().sort()]
        parts = [self._similar(self.vectors[some], self.languages[int(some[0])], True) for some in rows]
        similar = sparse.vstack(parts, "csr")[np.argsort(np.concatenate(rows))]
        return unit_rows((similar + similar.T).tocsr(), order=1)

    def _speaking(self, language: str) -> Ints:
        return np.flatnonzero((self.languages == language).to_numpy())

    def _split(self, language: str) -> list[tuple[Ints, Floats]]:
        """The rows and vectors in the language, and those in others. A server needs them for each text."""
        if sides := self._sides.get(language):
            return sides
        own = self._speaking(language)
        others = np.setdiff1d(np.arange(len(self)), own, assume_unique=True)
        sides = [(rows, self.vectors[rows]) for rows in (own, others)]
        if len(own) * KEPT_LANGUAGES >= len(self):
            self._sides[language] = sides
        return sides

    def _similar(self, vectors: Floats, language: str, among_anchors: bool) -> sparse.csr_array:
        count = min(NEIGHBOURS, len(self) // DOCUMENTS_PER_NEIGHBOUR)
        if not count:
            return matrix([], [], (len(vectors), len(self)))
        (own, own_vectors), (others, other_vectors) = self._split(language)
        near, near_places = compare_all(vectors, own_vectors, count + among_anchors)
        if among_anchors:
            near[near_places == np.arange(len(own))[:, None]] = 0
        foreign, foreign_places = compare_all(vectors, other_vectors, count)
        cosines, columns = np.hstack([foreign, near]), np.hstack([others[foreign_places], own[near_places]])
        is_near = np.argsort(np.argsort(-cosines, axis=1, kind="stable"), axis=1) < count
        bridges = min(len(others), max(1, count * FOREIGN_NEIGHBOURS // NEIGHBOURS))
        is_bridge = (np.arange(cosines.shape[1]) < bridges).astype(np.float32)
        return positive_cosines(cosines * (is_near + is_bridge), columns, len(self))


def smooth(scores: Floats, graph: sparse.csr_array, share: float, steps: int) -> Floats:
    """Let each document take this `share` of its scores from its neighbours, and they from theirs."""
    own, smoothed = (1 - share) * scores, scores
    for _ in range(steps):
        smoothed = own + share * (graph @ smoothed)
    return smoothed
