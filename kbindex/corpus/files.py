"""Files as bytes, text or lines, wherever they are and however they are compressed, within stated limits."""

import csv
import io
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, AnyStr, Self, cast

import chardet

from kbindex.compression import ARCHIVE_DAMAGE, ENDINGS, decompressor
from kbindex.errors import UserError

STDIN = "-"
MEGABYTE = 1_000_000

MAX_TEXT = 100 * MEGABYTE
"""Of one text file, line or cell. An act of two million words has 14 MB."""
MAX_FILE = 500 * MEGABYTE
"""Of a file that is parsed whole and may be mostly pictures or markup: PDF, DOCX, Excel, RDF."""
MAX_EXPANSION = 100
"""Times its own size that a file may unpack to, beyond `MAX_FILE`. Prose unpacks to 3 to 6 times."""

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
"""Each further 8-bit encoding would make short Windows-1252 files come out wrong more often."""
PROSE_ENCODINGS = (
    *ENCODINGS,
    "cp1251",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp932",
    "gb18030",
    "cp949",
    "big5hkscs",
)
"""A whole document has enough letters to tell other scripts apart."""
_ENCODING_SAMPLE = 16 * MEGABYTE
_BLOCK = 1 << 16
DAMAGE: tuple[type[Exception], ...] = (
    *ARCHIVE_DAMAGE,
    NotImplementedError,
    OSError,
    KeyError,  # a tar archive's link to nothing
    ValueError,  # a ZIP archive's offsets or names
)
"""What reading a broken file or archive raises."""

csv.field_size_limit(MAX_TEXT)


@dataclass
class Allowance:
    """The bytes that a file, and all the archives within it together, may still unpack to."""

    left: float = float("inf")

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
    allowance: Allowance = field(default_factory=Allowance)
    format: str | None = None
    """An ending that overrides its own."""
    nesting: int = 0
    """How many archives it is in."""

    @classmethod
    def at(cls, path: Path | str, id: str | None = None) -> Self:
        if str(path) == STDIN:
            return cls("standard input", "stdin", lambda: open(sys.stdin.fileno(), "rb", closefd=False))
        # Not pathlib, which would double the time to list a folder of small files.
        size = os.path.getsize(path) if os.path.isfile(path) else float("inf")  # noqa: PTH113, PTH202
        allowance = Allowance(max(MAX_FILE, MAX_EXPANSION * size))
        return cls(str(path), id or Path(path).name, lambda: open(path, "rb"), allowance)  # noqa: PTH123

    @cached_property
    def suffix(self) -> str:
        """The ending that tells the format: ``.csv`` for ``Classes.CSV.gz``."""
        ending = _ending(self.id)
        if ending in ENDINGS:
            ending = _ending(self.id[: -len(ending)])
        return self.format or (".tar" if ending == ".tgz" else ending)

    def peek(self) -> tuple[bytes, Self]:
        """The first bytes, and the file to read in place of this one, since a pipe cannot be opened twice."""
        blocks = self._unpacked()
        head = next(blocks, b"")
        return head, replace(self, opener=lambda: _joined(chain([head], blocks)))

    def error(self, problem: str, place: str = "") -> UserError:
        return UserError(f"{self.name}{place and ', '}{place}: {' '.join(problem.split())}")

    def _unpacked(self) -> Iterator[bytes]:
        try:
            with self.opener() as stream:
                unpack = decompressor(cast(io.BufferedReader, stream).peek(8))
                content = unpack(stream) if unpack else stream
                yield from iter(partial(content.read, _BLOCK), b"")
        except DAMAGE as error:
            raise self.error(getattr(error, "strerror", None) or f"is damaged ({error})") from error

    def blocks(self) -> Iterator[bytes]:
        for block in self._unpacked():
            self.allowance.spend(len(block), self.name)
            yield block

    def stream(self) -> io.BufferedReader:
        return _joined(self.blocks())

    def read(self, limit: int = MAX_FILE) -> bytes:
        content = _take(self.blocks(), limit + 1)
        if len(content) > limit:
            raise self.error(f"is larger than {limit // MEGABYTE} MB; split it")
        return content

    def text(self, limit: int = MAX_TEXT, encodings: tuple[str, ...] = ENCODINGS) -> str:
        content = self.read(limit)
        return content.decode(self._encoding(content, encodings), "replace")

    def lines(self) -> Iterator[str]:
        """Each line with its ending, without holding the file in memory."""
        return self._decoded(*self._stream_and_encoding())

    def utf8_lines(self) -> Iterator[bytes]:
        """The same as bytes, which saves decoding for a parser that takes UTF-8."""
        stream, encoding = self._stream_and_encoding()
        if encoding == "utf-8" and b"\r{" not in stream.peek():  # bytes break at line feeds only
            return self._bounded(stream.readline)
        return (line.encode() for line in self._decoded(stream, encoding))

    def _stream_and_encoding(self) -> tuple[io.BufferedReader, str]:
        blocks = self.blocks()
        sample = _take(blocks, _ENCODING_SAMPLE)
        return _joined(chain([sample], blocks)), self._encoding(sample)

    def _decoded(self, stream: io.BufferedReader, encoding: str) -> Iterator[str]:
        try:
            yield from self._bounded(io.TextIOWrapper(stream, encoding, newline="").readline)
        except UnicodeDecodeError as error:
            raise self.error(f"is not {encoding} throughout; save it as UTF-8") from error

    def _bounded(self, readline: Callable[[int], AnyStr]) -> Iterator[AnyStr]:
        number = 0
        while line := readline(MAX_TEXT + 1):
            number += 1
            if len(line) > MAX_TEXT:
                raise self.error(f"is longer than {MAX_TEXT // MEGABYTE} MB; split it", f"line {number}")
            yield line

    def _encoding(self, content: bytes, encodings: tuple[str, ...] = ENCODINGS) -> str:
        found = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=encodings)["encoding"]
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
