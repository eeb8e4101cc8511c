"""The terms of some texts, and the count matrices made from them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl
from scipy import sparse

from kbindex.arrays import Floats, Ints, Mask, bounds_of, locate, ranges, unit_rows, with_data
from kbindex.text.tokens import Tokens
from kbindex.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Terms:
    """Every occurrence of a term, in text order.

    A term is a folded lemma, known to the knowledge base or not. Occurrences overlap: "solar energy" also
    gives "solar" and "energy", and a compound gives itself and then its parts.
    """

    tokens: Tokens
    vocabulary: Vocabulary
    ids: Ints
    starts: Ints
    """The first token of each occurrence."""
    lengths: Ints
    """Its number of tokens."""

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def bounds(self) -> Ints:
        """Document ``i`` has the occurrences ``bounds[i]:bounds[i + 1]``."""
        return np.searchsorted(self.starts, self.tokens.bounds.astype(self.starts.dtype))

    @cached_property
    def rows(self) -> Ints:
        """The document of each occurrence."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.bounds))

    def counts(self, weights: Floats | Mask | None = None, bounds: Ints | None = None) -> sparse.csr_array:
        """Documents × terms. Occurrences may have `weights`; token `bounds` give other rows (sentences)."""
        rows = self.bounds if bounds is None else np.searchsorted(self.starts, bounds)
        data = np.ones(len(self.ids), np.float32) if weights is None else weights.astype(np.float32)
        size = len(self.vocabulary)
        listed = sparse.csr_array((data, self.ids, rows.astype(np.int32)), (len(rows) - 1, size))
        # The product adds up repeated terms without sorting every occurrence.
        summed = listed @ sparse.eye_array(size, dtype=np.float32, format="csr")
        summed.sort_indices()
        return summed

    def vectors(self) -> sparse.csr_array:
        """Log term frequencies of unit length. The idf is the query's, so new documents change no vector."""
        counts = self.counts()
        return unit_rows(with_data(counts, 1 + np.log(counts.data)))

    def take(self, rows: Ints) -> "Terms":
        """These documents, under the same vocabulary."""
        tokens, sizes = self.tokens.take(rows), np.diff(self.bounds)[rows]
        kept = ranges(self.bounds[rows], sizes)
        starts = self.starts[kept] + np.repeat(tokens.bounds[:-1] - self.tokens.bounds[rows], sizes)
        return Terms(tokens, self.vocabulary, self.ids[kept], starts.astype(np.int32), self.lengths[kept])

    def is_outermost(self) -> Mask:
        """Which occurrences do not lie inside a multiword."""
        return outermost(self.starts, self.starts + self.lengths)

    def spell(self, rows: Ints, terms: Ints) -> pl.Series:
        """How each document first spells a term that it contains."""
        size = len(self.vocabulary)
        wanted, asked = np.unique(rows.astype(np.int64) * size + terms, return_inverse=True)
        is_wanted = np.zeros(size, bool)
        is_wanted[terms] = True
        candidates = np.flatnonzero(is_wanted[self.ids])[::-1]
        places = locate(wanted, self.rows[candidates].astype(np.int64) * size + self.ids[candidates])
        first = np.zeros(len(wanted), np.int64)
        first[places[places >= 0]] = candidates[places >= 0]  # written last to first, so the first stays
        return spans(self.tokens, self.starts[first], self.lengths[first]).gather(asked)


def outermost(starts: Ints, ends: Ints) -> Mask:
    """Which runs of tokens lie inside no longer one."""
    longest = np.zeros(starts.max(initial=0) + 2, ends.dtype)
    np.maximum.at(longest, starts + 1, ends)
    reach = np.maximum.accumulate(longest)  # how far what starts before each token goes
    outer: Mask = (ends > reach[starts]) & (ends == longest[starts + 1])
    return outer


def spans(tokens: Tokens, starts: Ints, lengths: Ints) -> pl.Series:
    """Runs of tokens as text."""
    words = tokens.words.strings.gather(tokens.ids[ranges(starts, lengths)]).to_list()
    bounds = bounds_of(lengths).tolist()
    return pl.Series([" ".join(words[a:b]) for a, b in pairwise(bounds)], dtype=pl.String)
