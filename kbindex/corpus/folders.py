"""The files in a folder or an archive."""

import os
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NoReturn, cast

from kbindex.corpus.files import DAMAGE, File
from kbindex.corpus.tables import clean

ARCHIVES = (".zip", ".tar")
MAX_FOLDER_DEPTH = 100

Opener = Callable[[], IO[bytes]]
_Member = tuple[str, int, Opener]
"""Name, size and content."""


def folder_files(folder: Path, prefix: str = "") -> list[File]:
    """Every file at any depth, in order of path. Links are followed, but never back up the tree."""
    files: list[File] = []

    def visit(path: str, prefix: str, above: tuple[str, ...]) -> None:
        if (real := os.path.realpath(path)) in above:
            return
        try:
            if len(above) > MAX_FOLDER_DEPTH:
                raise OSError(0, f"is more than {MAX_FOLDER_DEPTH} folders deep; move it up")
            with os.scandir(path) as listing:
                entries = [entry for entry in listing if not _is_hidden(entry.name)]
        except OSError as error:
            files.append(File(path, as_id(prefix or path).rstrip("/"), partial(_fail, error)))
            return
        for entry in entries:
            if os.path.isdir(entry):  # noqa: PTH112 - unlike the entry's own test, it survives a loop of links
                visit(entry.path, f"{prefix}{entry.name}/", (*above, real))
            elif os.path.isfile(entry) or not os.path.exists(entry):  # noqa: PTH110, PTH113 - a pipe would block
                files.append(File.at(entry.path, as_id(prefix + entry.name)))

    visit(str(folder), prefix, ())
    return sorted(files, key=_order)


@contextmanager
def archive_files(archive: File, prefix: str = "") -> Iterator[list[File]]:
    """The same for a ZIP or tar archive. None of its names is ever used as a path on disk."""
    with ExitStack() as stack:
        try:
            if archive.id.lower().endswith(ARCHIVES) and not archive.nesting:
                stream = stack.enter_context(archive.opener())
            else:  # members are read in order of path, which needs seeking
                stream = stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(archive.stream(), stream)
                stream.seek(0)
            members = _zip_members(stream) if archive.suffix == ".zip" else _tar_members(stream)
        except DAMAGE as error:
            raise archive.error(f"cannot be read as a {archive.suffix[1:]} archive ({error})") from error
        replace(archive.allowance).spend(sum(size for _, size, _ in members), archive.name)  # refuse early
        paths = ((PurePosixPath(name.replace("\\", "/").lstrip("/")), opener) for name, _, opener in members)
        nesting = archive.nesting + 1
        files = [
            File(f"{archive.name}/{path}", as_id(f"{prefix}{path}"), opener, archive.allowance, None, nesting)
            for path, opener in paths
            if not any(_is_hidden(part) for part in path.parts if part != "..")
        ]
        yield sorted(files, key=_order)


def _zip_members(stream: IO[bytes]) -> list[_Member]:
    archive = zipfile.ZipFile(stream)

    def opener(member: zipfile.ZipInfo) -> Opener:
        if member.flag_bits & 1:
            return partial(_fail, OSError(0, "needs a password; unpack the archive first"))
        return partial(archive.open, member)

    return [(item.filename, item.file_size, opener(item)) for item in archive.infolist() if not item.is_dir()]


def _tar_members(stream: IO[bytes]) -> list[_Member]:
    archive = tarfile.open(fileobj=stream, encoding="utf-8")  # noqa: SIM115 - closing `stream` is enough
    members = [member for member in archive if member.isfile() or member.islnk()]
    return [(item.name, item.size, cast(Opener, partial(archive.extractfile, item))) for item in members]


def as_id(name: str) -> str:
    """A file's name as valid text, the same in every locale."""
    return clean(name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace"))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _order(file: File) -> list[str]:
    return file.id.split("/")


def _fail(error: OSError) -> NoReturn:
    raise error
