"""Files as bytes, text or lines, wherever they are and however they are compressed, within stated limits."""

import bz2
import csv
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, Self

import chardet
from isal import igzip, isal_zlib

from kbindex.errors import UserError

STDIN = "-"
MEGABYTE = 1_000_000

MAX_TEXT = 100 * MEGABYTE
"""Of one text file, line or cell. An act of two million words has 14 MB."""
MAX_FILE = 500 * MEGABYTE
"""Of a file that is parsed whole and may be mostly pictures or markup: PDF, DOCX, Excel, JSON."""
MAX_EXPANSION = 100
"""Times its own size that a file may unpack to, beyond `MAX_FILE`. Prose unpacks to 3 to 6 times."""

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
"""Each further 8-bit encoding would make short Windows-1252 files come out wrong more often."""
_ENCODING_SAMPLE = 16 * MEGABYTE
_BLOCK = 1 << 20
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": igzip.open,
    ".tgz": igzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_DAMAGE = (EOFError, OSError, zlib.error, isal_zlib.error, lzma.LZMAError)

csv.field_size_limit(MAX_TEXT)


@dataclass
class Allowance:
    """The bytes that a file, and all the archives within it together, may still unpack to."""

    left: float

    def spend(self, size: int, name: str) -> None:
        self.left -= size
        if self.left < 0:
            raise UserError(
                f"{name}: unpacks to over {MAX_FILE // MEGABYTE} MB and over {MAX_EXPANSION} times its size; "
                "if that is right, unpack it first"
            )


@dataclass(frozen=True)
class File:
    """A file on disk, a member of an archive, or standard input."""

    name: str
    """What messages call it."""
    id: str
    """Its path within the folder or archive that the user gave."""
    opener: Callable[[], IO[bytes]]
    allowance: Allowance

    @classmethod
    def at(cls, path: Path | str, id: str | None = None) -> Self:
        if str(path) == STDIN:
            return cls("standard input", "stdin", lambda: sys.stdin.buffer, Allowance(float("inf")))
        path = Path(path)
        size = path.stat().st_size if path.is_file() else float("inf")
        allowance = Allowance(max(MAX_FILE, MAX_EXPANSION * size))
        return cls(str(path), id or path.name, partial(path.open, "rb"), allowance)

    def holding(self, text: str, suffix: str | None = None) -> "File":
        """This file again after it has been read, which a pipe allows only once."""
        id = self.id + (self.suffix if suffix is None else suffix) * (
            _ending(self.id) != (suffix or self.suffix)
        )
        return File(self.name, id, lambda: io.BytesIO(text.encode()), Allowance(float("inf")))

    @property
    def suffix(self) -> str:
        """The ending that tells the format: ``.csv`` for ``Classes.CSV.gz``."""
        ending = _ending(self.id)
        if ending == ".tgz":
            return ".tar"
        return _ending(self.id[: -len(ending)]) if ending in _DECOMPRESSORS else ending

    def error(self, problem: str, place: str = "") -> UserError:
        return UserError(f"{self.name}{place and ', '}{place}: {' '.join(problem.split())}")

    @contextmanager
    def _open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                decompress = _DECOMPRESSORS.get(_ending(self.id))
                yield decompress(stream) if decompress else stream
        except _DAMAGE as error:
            raise self.error(getattr(error, "strerror", None) or f"is damaged ({error})") from error

    def blocks(self) -> Iterator[bytes]:
        with self._open() as stream:
            while block := stream.read(_BLOCK):
                self.allowance.spend(len(block), self.name)
                yield block

    def stream(self) -> io.BufferedReader:
        return _joined(self.blocks())

    def read(self, limit: int = MAX_FILE) -> bytes:
        content = _take(self.blocks(), limit + 1)
        if len(content) > limit:
            raise self.error(f"is larger than {limit // MEGABYTE} MB; split it")
        return content

    def text(self, limit: int = MAX_TEXT) -> str:
        content = self.read(limit)
        return content.decode(self._encoding(content), "replace")

    def lines(self) -> Iterator[str]:
        """Each line with its ending, without holding the file in memory."""
        blocks = self.blocks()
        sample = _take(blocks, _ENCODING_SAMPLE)
        text = io.TextIOWrapper(_joined(chain([sample], blocks)), self._encoding(sample), newline="")
        try:
            for number, line in enumerate(iter(partial(text.readline, MAX_TEXT + 1), ""), 1):
                if len(line) > MAX_TEXT:
                    raise self.error(f"is longer than {MAX_TEXT // MEGABYTE} MB; split it", f"line {number}")
                yield line
        except UnicodeDecodeError as error:
            raise self.error(f"is not {text.encoding} throughout; save it as UTF-8") from error

    def _encoding(self, content: bytes) -> str:
        found = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=ENCODINGS)["encoding"]
        if found is None:
            raise self.error("is not text; check that its name has the right ending")
        return "utf-8" if found == "ascii" else found  # accents may follow a plain sample


def _ending(name: str) -> str:
    stem, dot, ending = name.rpartition("/")[2].rpartition(".")
    return dot + ending.lower() if stem else ""


def _take(blocks: Iterator[bytes], size: int) -> bytes:
    """Whole blocks, until they hold `size` bytes."""
    taken = io.BytesIO()
    while taken.tell() < size and (block := next(blocks, b"")):
        taken.write(block)
    return taken.getvalue()


class _Blocks(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._current = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._current.readinto(buffer):
            return size
        self._current = io.BytesIO(next(self._blocks, b""))
        return self._current.readinto(buffer)


def _joined(blocks: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Blocks(blocks), _BLOCK)
