"""Active learning: the order in which labelling documents teaches the classifier most."""

import numpy as np
import polars as pl
from scipy import sparse

from kbindex.arrays import Ints, best_columns, row_maxima, row_numbers, with_data


def review_order(scores: sparse.csr_array) -> Ints:
    """The rows of documents × classes, most useful first.

    A document teaches most where two classes contend for it. The classes take turns, so that a small one is
    heard as often as a large one, and the head of the queue does not ask the same question again and again.
    """
    first = best_columns(scores)
    best = row_maxima(scores)
    second = row_maxima(with_data(scores, scores.data * (scores.indices != first[row_numbers(scores)])))
    table = (
        pl.DataFrame({"class": first, "margin": best - second}).with_row_index("row").sort("margin", "row")
    )
    turns = table.with_columns(turn=pl.int_range(pl.len()).over("class"))
    return turns.sort("turn", "margin", "row")["row"].to_numpy().astype(np.int64)
