"""Work on every core. numpy, scipy and polars release the interpreter lock, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

THREADS = min(8, os.cpu_count() or 1)
"""Each thread holds a batch in memory, and beyond this many the interpreter lock is the limit."""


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
