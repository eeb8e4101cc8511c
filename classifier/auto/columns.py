"""Synsets as the columns of a fitted model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from kbindex.arrays import Ints
from kbindex.kb.lexicon import Lexicon
from kbindex.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class SynsetColumns:
    """Held by id, since numbers shift with every import and a saved model must outlive that."""

    lexicon: Lexicon
    ids: Vocabulary

    @classmethod
    def of(cls, lexicon: Lexicon, synsets: Ints) -> Self:
        """`synsets` is sorted."""
        columns = cls(lexicon, Vocabulary(lexicon.synsets.strings.gather(synsets)))
        vars(columns)["numbers"] = synsets.astype(np.int32)  # saves looking every id up again
        return columns

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def numbers(self) -> Ints:
        """Each column's synset in the lexicon, or -1 if it has since been removed."""
        return self.lexicon.synsets.find(self.ids.strings)

    def select(self, values: sparse.csr_array) -> sparse.csr_array:
        """Of a matrix whose columns are the lexicon's synsets, these columns."""
        columns = self._columns[values.indices]
        kept = columns >= 0
        indptr = np.concatenate([[0], np.cumsum(kept)]).astype(np.int32)[values.indptr]
        return sparse.csr_array((values.data[kept], columns[kept], indptr), (values.shape[0], len(self)))

    @cached_property
    def _columns(self) -> Ints:
        columns = np.full(len(self.lexicon.synsets) + 1, -1, np.int32)
        columns[self.numbers] = np.arange(len(self))
        return columns[:-1]
