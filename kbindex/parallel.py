"""Work on every core. numpy, scipy and polars release the interpreter lock, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
from scipy import sparse

from kbindex.arrays import Floats

T = TypeVar("T")
R = TypeVar("R")

THREADS = min(8, os.cpu_count() or 1)
"""Each thread holds a batch in memory, and beyond this many the interpreter lock is the limit."""

_WORTH_THREADS = 10_000_000


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """``map``, in order, reading only a few items ahead."""
    with ThreadPoolExecutor(THREADS) as pool:
        running: deque[Future[R]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def product(left: sparse.csr_array, right: Floats) -> Floats:
    """``left @ right``. scipy uses one core, so a large product is shared out by rows."""
    if left.nnz * right.shape[1] < _WORTH_THREADS:
        return np.asarray(left @ right)
    right = np.ascontiguousarray(right)
    result = np.empty((left.shape[0], right.shape[1]), np.result_type(left.dtype, right.dtype))
    cuts = [0, *np.searchsorted(left.indptr, np.arange(1, THREADS) * (left.nnz // THREADS)), left.shape[0]]

    def multiply(rows: tuple[int, int]) -> None:
        first, last = rows
        entries = slice(left.indptr[first], left.indptr[last])
        parts = left.data[entries], left.indices[entries], left.indptr[first : last + 1] - entries.start
        result[first:last] = sparse.csr_array(parts, (last - first, left.shape[1])) @ right

    list(in_parallel(multiply, pairwise(cuts)))
    return result
