"""Compressed streams, known by their first bytes."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from typing import IO, Any, cast

from isal import igzip, igzip_lib

ENDINGS = (".gz", ".bz2", ".xz")
ARCHIVE_DAMAGE: tuple[type[Exception], ...] = (
    EOFError,
    cast(type[Exception], igzip_lib.IsalError),  # its stub declares an instance
    gzip.BadGzipFile,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
"""What unpacking a broken stream or archive raises."""

_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": igzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def decompressor(head: bytes) -> Callable[[IO[bytes]], Any] | None:
    """What opens a stream that starts like this; none if it is not compressed."""
    return next((opener for magic, opener in _OPENERS.items() if re.match(magic, head)), None)
