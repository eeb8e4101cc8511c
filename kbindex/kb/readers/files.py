"""The files in folders and archives, decompressed as streams. Nothing is ever extracted to disk."""

import tarfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import BufferedReader, TextIOWrapper
from pathlib import Path, PurePath
from typing import Any

from kbindex.compression import ARCHIVE_DAMAGE, ENDINGS, decompressor
from kbindex.errors import UserError

HEAD = 1 << 16
"""Bytes by which a format is recognised."""

CHUNK = 1 << 21
"""Bytes parsed at a time."""

MAX_NESTING = 8
"""Layers of archive and compression: a collection of packages has four; an archive can hold itself."""


@dataclass(frozen=True)
class File:
    """An open file. `path` leads through any archives, for messages."""

    path: PurePath
    stream: BufferedReader

    @property
    def name(self) -> str:
        return self.path.stem if self.path.suffix in ENDINGS else self.path.name

    @cached_property
    def head(self) -> bytes:
        """How it starts, with its ASCII characters as single bytes whatever the encoding."""
        return self.stream.peek(HEAD).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")

    @cached_property
    def text(self) -> TextIOWrapper:
        import chardet

        from kbindex.corpus.files import ENCODINGS

        found = chardet.detect(self.stream.peek(HEAD), include_encodings=ENCODINGS)["encoding"]
        return TextIOWrapper(self.stream, "utf-8" if found in (None, "ascii") else found)

    def chunks(self) -> Iterator[bytes]:
        """The content in pieces; the next is decompressed while the caller works on one."""
        with ThreadPoolExecutor(1) as pool:
            ahead = pool.submit(self.stream.read, CHUNK)
            while chunk := ahead.result():
                ahead = pool.submit(self.stream.read, CHUNK)
                yield chunk


def walk(path: Path) -> Iterator[File]:
    """Each file under `path`, in a fixed order. A file is readable until the next is asked for."""
    if not path.exists():
        raise UserError(f"{path} does not exist; check the name")
    found = sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
    for each in found:
        if not _hidden(each.relative_to(path)):
            with each.open("rb") as stream:
                yield from _unpacked(each, stream, 0)


@contextmanager
def reporting_damage(path: PurePath) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise UserError(f"{path} is not in one encoding throughout; save it as UTF-8") from error
    except ARCHIVE_DAMAGE as error:
        raise UserError(f"{path} is damaged or cut short ({error}); download or copy it again") from error


def _hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part != ".." for part in path.parts)


def _unpacked(path: PurePath, raw: Any, depth: int) -> Iterator[File]:
    if depth > MAX_NESTING:
        raise UserError(f"{path}: archives are nested too deeply; unpack it and import the folder")
    with reporting_damage(path):
        stream = BufferedReader(raw, HEAD)
        head = stream.peek(HEAD)
        if opener := decompressor(head):
            yield from _unpacked(path, opener(stream), depth + 1)
        elif head.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(stream) as archive:
                for entry in sorted(archive.infolist(), key=lambda entry: PurePath(entry.filename)):
                    if entry.flag_bits & 1:
                        raise UserError(f"{path} is encrypted; unpack it and import the folder")
                    if not entry.is_dir() and not _hidden(PurePath(entry.filename)):
                        yield from _unpacked(
                            path / entry.filename.lstrip("/"), archive.open(entry), depth + 1
                        )
        elif head[257:262] == b"ustar":
            with tarfile.open(fileobj=stream, mode="r:") as tar:
                for member in tar:
                    if member.isfile() and not _hidden(PurePath(member.name)):
                        yield from _unpacked(
                            path / member.name.lstrip("/"), tar.extractfile(member), depth + 1
                        )
                # tarfile takes a cut between members for the end; a whole archive ends in zeros.
                if not stream.read(tarfile.BLOCKSIZE):
                    raise EOFError("the archive has no end")
            while stream.read(HEAD):  # a compressed stream's checksum comes last
                pass
        else:
            yield File(path, stream)
