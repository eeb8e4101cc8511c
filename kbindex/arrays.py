"""The few operations on ragged and sparse arrays that numpy and scipy lack."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

T = TypeVar("T")

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def bounds_of(lengths: ArrayLike) -> Ints:
    """Where runs of these lengths start, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """``arange(start, start + length)`` for each pair, end to end."""
    bounds = bounds_of(lengths)
    places: Ints = np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])
    return places


def locate(ordered: Ints, wanted: Ints) -> Ints:
    """The position of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.searchsorted(ordered, wanted).clip(max=len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)


def matrix(
    rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike = 1
) -> sparse.csr_array:
    """A float32 matrix from its entries. Repeated entries add up."""
    places = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sparse.csr_array((np.broadcast_to(np.asarray(values, np.float32), places[0].shape), places), shape)


def selector(places: Ints, size: int) -> sparse.csr_array:
    """The matrix whose product with another picks these rows of it; -1 picks a row of zeros."""
    return packed(np.ones((len(places), 1)), places[:, None], places[:, None] >= 0, size)


def packed(values: Floats, columns: Ints, kept: Mask, size: int) -> sparse.csr_array:
    """A float32 matrix from equally many `values` and `columns` in each row, of which some are `kept`."""
    bounds = bounds_of(kept.sum(axis=1)).astype(np.int32)
    parts = values[kept].astype(np.float32, copy=False), columns[kept].astype(np.int32, copy=False), bounds
    return sparse.csr_array(parts, (len(values), size))


def take_rows(values: sparse.csr_array, rows: Ints) -> sparse.csr_array:
    """``values[rows]`` with empty rows for -1."""
    found = rows >= 0
    taken = values[rows[found]]
    indptr = taken.indptr[bounds_of(found)]
    return sparse.csr_array((taken.data, taken.indices, indptr), (len(rows), values.shape[1]))


def row_numbers(values: sparse.csr_array) -> Ints:
    """The row of each stored entry."""
    return np.repeat(np.arange(values.shape[0], dtype=np.int32), np.diff(values.indptr))


def row_maxima(values: sparse.csr_array) -> Floats:
    """The largest stored entry of each row, or 0."""
    return _reduce_rows(np.maximum, values.data, values.indptr)


def _reduce_rows(operation: np.ufunc, data: Floats, indptr: Ints) -> Floats:
    reduced = np.zeros(len(indptr) - 1, data.dtype)
    filled = indptr[1:] > indptr[:-1]
    reduced[filled] = operation.reduceat(data, indptr[:-1][filled])
    return reduced


def best_columns(values: sparse.csr_array) -> Ints:
    """The column of each row's largest stored entry (the lowest on a tie), or -1."""
    rows = row_numbers(values)
    best = values.data == row_maxima(values)[rows]
    columns = np.full(values.shape[0], values.shape[1])
    np.minimum.at(columns, rows[best], values.indices[best])
    return np.where(columns < values.shape[1], columns, -1)


def top_product(
    left: sparse.csr_array, right: sparse.csr_array, count: int, threads: int = 1
) -> sparse.csr_array:
    """The `count` largest positive entries in each row of a product, which is never held whole."""
    if not left.nnz or not right.nnz:
        return sparse.csr_array((left.shape[0], right.shape[1]), dtype=np.float32)
    # Each call costs time for all of `right`, so a small product is given only the rows that it uses.
    if 8 * left.nnz < right.shape[0] < right.nnz:
        used, columns = np.unique(left.indices, return_inverse=True)
        parts = left.data, columns.astype(np.int32), left.indptr
        left, right = sparse.csr_array(parts, (left.shape[0], len(used))), right[used]
        return top_product(left, right, count, threads)
    if 64 * right.nnz < right.shape[1]:  # and likewise only the columns
        used, columns = np.unique(right.indices, return_inverse=True)
        parts = right.data, columns.astype(np.int32), right.indptr
        top = top_product(left, sparse.csr_array(parts, (right.shape[0], len(used))), count, threads)
        return sparse.csr_array((top.data, used[top.indices], top.indptr), (left.shape[0], right.shape[1]))
    factors = [sparse.csr_matrix(factor, dtype=np.float32) for factor in (left, right)]
    for factor in factors:  # the library wants one index type for both
        factor.indices, factor.indptr = sparse.safely_cast_index_arrays(factor)
    count = min(count, right.shape[1])
    # Left alone, it reserves `count` entries for every row, and their number may not fit into 32 bits.
    density = min(1.0, (left.nnz + right.nnz) / (left.shape[0] * count))
    product = sp_matmul_topn(*factors, count, threshold=0.0, density=density, n_threads=threads)
    return sparse.csr_array(product)


def top_entries(values: sparse.csr_array, count: int) -> sparse.csr_array:
    """The `count` largest positive entries of each row."""
    return top_product(values, sparse.eye_array(values.shape[1], dtype=np.float32, format="csr"), count)


def ranked_entries(values: sparse.csr_array, count: int) -> sparse.coo_array:
    """`top_entries` listed row by row, the largest first, and on a tie the lowest column."""
    best = top_entries(values, count).tocoo()
    order = np.lexsort((best.col, -best.data, best.row))
    return sparse.coo_array((best.data[order], (best.row[order], best.col[order])), best.shape)


def by_row(items: Sequence[T], rows: ArrayLike, size: int) -> list[tuple[T, ...]]:
    """The items of each of `size` rows, where `rows` is sorted and gives each item's."""
    bounds = np.searchsorted(np.asarray(rows), np.arange(size + 1)).tolist()
    return [tuple(items[start:end]) for start, end in pairwise(bounds)]


def with_data(values: sparse.csr_array, data: ArrayLike) -> sparse.csr_array:
    """The same pattern with other entries; zeros are dropped."""
    parts = np.array(data, np.float32), values.indices.copy(), values.indptr.copy()
    changed = sparse.csr_array(parts, values.shape)
    if not changed.data.all():
        changed.eliminate_zeros()
    return changed


def scale_rows(values: sparse.csr_array, factors: Floats) -> sparse.csr_array:
    return with_data(values, values.data * np.repeat(factors, np.diff(values.indptr)))


def scale_columns(values: sparse.csr_array, factors: Floats | Mask) -> sparse.csr_array:
    return with_data(values, values.data * factors[values.indices])


def row_norms(values: sparse.csr_array, order: int = 2) -> Floats:
    sums = _reduce_rows(np.add, np.abs(values.data) ** order, values.indptr)
    norms: Floats = (sums ** (1 / order)).astype(np.float32)
    return norms


def unit_rows(values: sparse.csr_array, order: int = 2) -> sparse.csr_array:
    """Rows of length 1 (or, for order 1, that sum to 1). Empty rows stay empty."""
    return scale_rows(values, inverse(row_norms(values, order)))


def inverse(values: Floats) -> Floats:
    """1/x, and 0 for 0."""
    inverted: Floats = np.divide(1, values, out=np.zeros_like(values), where=values != 0)
    return inverted
