"""Find many phrases in many texts at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from kbindex.arrays import Ints, Mask, bounds_of, locate, matrix, row_numbers
from kbindex.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Matches:
    starts: Ints
    lengths: Ints
    phrases: Ints


@dataclass(frozen=True, eq=False)
class Phrases:
    """A trie held in arrays, which all positions of a text walk together, one word per step.

    Node ``i`` below ``len(words)`` is word ``i`` at the start of a phrase. Edge ``j`` leads to node
    ``len(words) + j``.
    """

    words: Vocabulary
    edges: Ints
    """Sorted keys ``node * len(words) + word``."""
    endings: sparse.csr_array
    """Nodes × phrases: the phrases that end at each node."""

    @classmethod
    def of(cls, spelling: pl.Series, lengths: Ints) -> Self:
        """Phrases of these lengths, whose words stand end to end in `spelling`."""
        words = Vocabulary.of(spelling)
        ids, starts = words.find(spelling), bounds_of(lengths)[:-1]
        phrases = np.flatnonzero(lengths)
        nodes = ids[starts[phrases]].astype(np.int64)
        edges = np.zeros(0, np.int64)
        for depth in range(1, lengths.max(initial=0)):
            longer = lengths[phrases] > depth
            keys = nodes[longer] * len(words) + ids[starts[phrases[longer]] + depth]
            level, places = np.unique(keys, return_inverse=True)
            nodes[longer] = len(words) + len(edges) + places
            edges = np.concatenate([edges, level])
        return cls(words, edges, matrix(nodes, phrases, (len(words) + len(edges), len(lengths))))

    def find(self, spelling: pl.Series, ids: Ints) -> Matches:
        """Every occurrence, overlaps included, in the text whose tokens are ``spelling[ids]``."""
        size, words = len(self.words), self.words.find(spelling)
        text = np.append(words.take(ids), np.int32(-1))
        starts: Ints = np.flatnonzero(self._opens_phrase.take(words).take(ids))
        nodes: Ints = text.take(starts)
        found = [(starts[:0], starts[:0], starts[:0])]
        length = 1
        while len(starts):
            ended = np.flatnonzero(self._ends_phrase.take(nodes))
            found.append((starts[ended], np.full(len(ended), length), nodes[ended]))
            following = text[length:].take(starts)
            keys = nodes * np.int64(size) + following
            likely = np.flatnonzero(self._may_be_edge.take(keys & (len(self._may_be_edge) - 1)))
            likely = likely[following[likely] >= 0]
            edges = locate(self.edges, keys[likely])
            starts, nodes = starts[likely[edges >= 0]], size + edges[edges >= 0]
            length += 1
        starts, lengths, nodes = map(np.concatenate, zip(*found, strict=True))
        hits = self.endings[nodes]
        rows = row_numbers(hits)
        return Matches(starts[rows], lengths[rows], hits.indices)

    @cached_property
    def _opens_phrase(self) -> Mask:
        """For each word, and last for an unknown one."""
        opens = np.append(self._ends_phrase[: len(self.words)], False)
        origins = self.edges // max(len(self.words), 1)
        opens[origins[origins < len(self.words)]] = True
        return opens

    @cached_property
    def _ends_phrase(self) -> Mask:
        ends: Mask = np.diff(self.endings.indptr) > 0
        return ends

    @cached_property
    def _may_be_edge(self) -> Mask:
        """A hash filter. It spares most pairs of words the binary search, which is slow in a long text."""
        marks = np.zeros(32 << len(self.edges).bit_length(), bool)
        marks[self.edges % len(marks)] = True
        return marks
