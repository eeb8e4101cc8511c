"""Frames parked on disk, so that memory does not grow with a dump."""

import errno
import tempfile
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import IO

import polars as pl

from kbindex.errors import UserError


class Spool:
    """Lists of frames by key."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._places: defaultdict[Hashable, list[tuple[int, int]]] = defaultdict(list)

    def add(self, key: Hashable, rows: pl.DataFrame) -> None:
        data = BytesIO()  # in the oldest layout, a slice does not drag its parent's strings along
        rows.write_ipc(data, compat_level=pl.CompatLevel.oldest())
        self._places[key].append((self._file.seek(0, SEEK_END), self._file.write(data.getbuffer())))

    def read(self, key: Hashable) -> Iterator[pl.DataFrame]:
        for start, size in self._places[key]:
            self._file.seek(start)
            yield pl.read_ipc(self._file.read(size))


@contextmanager
def spooling(folder: Path) -> Iterator[Spool]:
    """A spool in a nameless file, which even a killed process does not leave behind."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            yield Spool(file)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise UserError(
                f"{folder}: {error.strerror}; nothing was changed, so make room and try again"
            ) from error
        raise
