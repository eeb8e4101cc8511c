"""The graph of similar documents."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl
from scipy import sparse

from classifier.neighbours import nearest
from kbindex.arrays import Floats, Ints, matrix, top_entries, unit_rows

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
        shape = len(vectors), len(self)
        if not count:
            return matrix([], [], shape)
        (own, own_vectors), (others, other_vectors) = self._split(language)

        def search(columns: Ints, candidates: Floats | None) -> sparse.csr_array:
            found = nearest(vectors, count, candidates, exact=True)
            return sparse.csr_array((found.data, columns[found.indices], found.indptr), shape)

        near = search(own, None if among_anchors else own_vectors)
        foreign = search(others, other_vectors)
        bridges = top_entries(foreign, max(1, count * FOREIGN_NEIGHBOURS // NEIGHBOURS))
        return top_entries(near + foreign, count) + bridges


def smooth(scores: Floats, graph: sparse.csr_array, share: float, steps: int) -> Floats:
    """Let each document take this `share` of its scores from its neighbours, and they from theirs."""
    own, smoothed = (1 - share) * scores, scores
    for _ in range(steps):
        smoothed = own + share * (graph @ smoothed)
    return smoothed
