"""Numbers for strings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat
from typing import ClassVar, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from kbindex.arrays import Ints

FEW = 2000
"""A call to polars costs about as much as hashing this many strings, however few it looks up."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Distinct strings in sorted order; a string's number is its position.

    Look-up is a binary search, so a vocabulary read from disk is ready without building a hash table.

    >>> Vocabulary.of(["sun", "moon", "sun"]).find(["sun", "star"]).tolist()
    [1, -1]
    """

    strings: pl.Series
    serving: ClassVar[bool] = False
    """Looking up a few strings again and again gets a hash table once that would have paid for itself.
    A server knows that it will, and sets this to have them from the start."""

    @classmethod
    def of(cls, strings: pl.Series | Iterable[str]) -> Self:
        listed = _series(strings)
        if len(listed) <= FEW:
            return cls(_series(sorted(set(listed.to_list()) - {None})))
        return cls(listed.drop_nulls().unique().sort())

    def __len__(self) -> int:
        return len(self.strings)

    def find(self, strings: pl.Series | Iterable[str]) -> NDArray[np.int32]:
        """The number of each string, or -1."""
        wanted = _series(strings)
        if not len(self) or not len(wanted):
            return np.full(len(wanted), -1, np.int32)
        if len(wanted) <= FEW and (self.serving or next(self._small_calls) * FEW >= len(self)):
            return np.fromiter(map(self._numbers.get, wanted.to_list(), repeat(-1)), np.int32, len(wanted))
        places = self.strings.search_sorted(wanted).to_numpy().clip(max=len(self) - 1).astype(np.int32)
        return np.where(self.strings[places].eq_missing(wanted).to_numpy(), places, np.int32(-1))

    @cached_property
    def _small_calls(self) -> Iterator[int]:
        return count(1)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.strings.to_list(), count()))


def pick(strings: pl.Series, places: Ints, otherwise: pl.Series | None = None) -> pl.Series:
    """``strings[places]``, where -1 gives the string of `otherwise` in that row, or else null."""
    found = np.flatnonzero(places >= 0)
    picked = strings.clear(len(places)) if otherwise is None else otherwise.clone()
    return picked.scatter(found, strings[places[found]])


def _series(strings: pl.Series | Iterable[str]) -> pl.Series:
    return strings if isinstance(strings, pl.Series) else pl.Series(list(strings), dtype=pl.String)
