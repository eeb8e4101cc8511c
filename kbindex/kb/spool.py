"""Frames parked on disk, so that memory does not grow with a dump."""

import tempfile
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import IO

import polars as pl


class Spool:
    """Lists of frames by key."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: defaultdict[Hashable, list[tuple[int, int]]] = defaultdict(list)

    def add(self, key: Hashable, rows: pl.DataFrame) -> None:
        data = BytesIO()
        rows.write_ipc(data, compression="lz4")
        self._places[key].append((self._file.seek(0, SEEK_END), self._file.write(data.getbuffer())))

    def read(self, key: Hashable) -> Iterator[pl.DataFrame]:
        for start, size in self._places[key]:
            self._file.seek(start)
            yield pl.read_ipc(self._file.read(size))


@contextmanager
def spooling(folder: Path) -> Iterator[Spool]:
    """A spool in a nameless file, which even a killed process does not leave behind."""
    with tempfile.TemporaryFile(dir=folder) as file:
        yield Spool(file)
