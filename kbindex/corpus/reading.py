"""Documents from whatever the user points at."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from kbindex.corpus.collections import Purpose
from kbindex.corpus.document import Document
from kbindex.corpus.files import STDIN, File
from kbindex.corpus.folders import ARCHIVES, archive_files, as_id, folder_files
from kbindex.corpus.formats import FORMATS, SINGLE, UNSUPPORTED, read_file, recognised
from kbindex.corpus.records import Columns, Record, labels_in
from kbindex.corpus.reports import counted
from kbindex.errors import UserError

logger = logging.getLogger(__name__)

MAX_ARCHIVE_DEPTH = 5
EMPTY = "the document is empty"
UNREADABLE = "unreadable file: "
_SUBJECT_FILES = (".tsv", ".key")
"""Annif keeps the labels of ``x.txt`` in ``x.tsv`` or ``x.key``."""


@dataclass
class Corpus:
    """Documents that are read as they are iterated over. Afterwards the lists say what went wrong."""

    paths: tuple[Path, ...]
    columns: Columns = field(default_factory=Columns)
    format: str | None = None
    unreadable: list[str] = field(default_factory=list, init=False)
    """Files that could not be read. Each also gives a document whose `problem` says why."""
    skipped: list[str] = field(default_factory=list, init=False)
    """Files that are not documents, such as pictures."""
    conflicts: list[str] = field(default_factory=list, init=False)
    """Ids that several different documents have. An index keeps the last."""
    keeps_last: bool = field(default=True, init=False)
    """Whether only the last of them counts. A reader that streams them all unsets it, for true messages."""

    def __iter__(self) -> Iterator[Document]:
        seen: dict[int, int] = {}  # hashes only, so that a million documents take little memory
        conflicts: dict[str, None] = {}
        repeats: list[str] = []
        empty: list[str] = []
        for document, _, _ in self.records("text"):
            id, content = hash(document.id), hash((document.title, document.text))
            if seen.get(id) == content:
                repeats.append(document.id)
                continue
            if id in seen:
                conflicts[document.id] = None
            seen[id] = content
            if not (document.text or document.title or str(document.problem).startswith(UNREADABLE)):
                document = replace(document, problem=document.problem or EMPTY)
                empty.append(document.id)
            yield document
        self.conflicts = list(conflicts)
        if self.skipped:
            logger.warning("skipped %s of other kinds than documents", counted(self.skipped, "file"))
        if empty:
            logger.warning("no text in %s", counted(empty, "document"))
        if repeats:
            logger.warning("ignored %s", counted(repeats, "exact repeat"))
        if conflicts:
            outcome = "the last of each counts" if self.keeps_last else "all are in the output"
            logger.warning("different documents share %s; %s", counted(conflicts, "id"), outcome)
        if not seen:
            raise UserError(f"{', '.join(map(str, self.paths))}: no documents found")

    def check(self) -> None:
        """Raise if a document was lost. Call it once the results for the others are safe."""
        losses = []
        if self.unreadable:
            losses.append(f"could not read {counted(self.unreadable, 'file')}")
        if self.conflicts and self.keeps_last:
            losses.append(f"kept only the last document for {counted(self.conflicts, 'id')}")
        elif self.conflicts:
            losses.append(f"wrote several documents under {counted(self.conflicts, 'id')}; give each its own")
        if losses:
            raise UserError(f"finished, but {' and '.join(losses)}")

    def records(self, purpose: Purpose) -> Iterator[Record]:
        """Each document with the labels that its file holds."""
        self.unreadable, self.skipped = [], []
        ids = _ids(self.paths)
        named = {path: self._named(path, ids[path], purpose) for path in self.paths if not path.is_dir()}
        subjects, beside = _subject_files(list(named.values()))
        for path in self.paths:
            if path.is_dir():
                yield from self._read_all(folder_files(path, ids[path] and ids[path] + "/"), purpose)
            elif (file := named[path]).id not in beside:
                # One bad PDF among many is passed over. A bad row in a table that was named stops the run.
                among_many = len(self.paths) > 1 and file.suffix in (*SINGLE, *UNSUPPORTED, ".xml")
                if among_many:
                    yield from self._read_or_report(file, subjects.get(file.id), purpose)
                else:
                    yield from self._read(file, subjects.get(file.id), purpose, alone=len(self.paths) == 1)

    def _named(self, path: Path, id: str, purpose: Purpose) -> File:
        file = File.at(path, id)
        if self.format:
            return replace(file, format="." + self.format.lower().lstrip("."))
        is_table = purpose == "label" and file.suffix == ".txt" and len(self.paths) == 1
        return replace(file, format=".tsv") if is_table else file

    def _read_all(self, files: list[File], purpose: Purpose) -> Iterator[Record]:
        subjects, beside = _subject_files(files)
        for file in files:
            if file.id in beside:
                continue
            if file.suffix in (*FORMATS, *ARCHIVES, *UNSUPPORTED) or _is_untyped(file):
                yield from self._read_or_report(file, subjects.get(file.id), purpose)
            else:
                self.skipped.append(file.name)

    def _read_or_report(self, file: File, subjects: File | None, purpose: Purpose) -> Iterator[Record]:
        try:
            yield from self._read(file, subjects, purpose)
        except UserError as error:
            if file.nesting and file.allowance.left < 0:
                raise  # the whole archive is refused, not each of its remaining members
            logger.warning("%s", error)
            self.unreadable.append(file.name)
            problem = str(error).removeprefix(file.name).lstrip(":, ")
            yield Record(Document(file.id, "", problem=UNREADABLE + as_id(problem)))

    def _read(
        self, file: File, subjects: File | None, purpose: Purpose, alone: bool = False
    ) -> Iterator[Record]:
        if _is_untyped(file):
            file = recognised(file, self.columns)
        if file.suffix in ARCHIVES:
            if file.nesting >= MAX_ARCHIVE_DEPTH:
                raise file.error(f"is in archives nested more than {MAX_ARCHIVE_DEPTH} deep; unpack them")
            with archive_files(file, "" if alone else file.id + "/") as members:
                yield from self._read_all(members, purpose)
        elif subjects and purpose == "label":
            labels = (label for line in subjects.lines() for label in labels_in(line.partition("\t")[0]))
            yield Record(Document(file.id, ""), tuple(labels))
        else:
            yield from read_file(file, self.columns, purpose)


def read_documents(*paths: Path | str, columns: Columns | None = None, format: str | None = None) -> Corpus:
    """Stream the documents of files, folders and archives; ``-`` is standard input.

    `columns` names the fields of tables and JSON. `format`, such as ``csv``, overrides the files' endings.
    Labels inside the files are never part of a document: `classifier.read_labels` reads those.
    """
    for path in paths:
        if str(path) != STDIN and not Path(path).exists():
            raise UserError(f"{path}: no such file or folder")
    return Corpus(tuple(map(Path, paths)), columns or Columns(), format)


def _ids(paths: tuple[Path, ...]) -> dict[Path, str]:
    """Paths from the deepest folder that holds them all, so that ``en/1.txt`` and ``de/1.txt`` stay apart."""
    whole = {path: Path(os.path.abspath(path)) for path in paths}  # noqa: PTH100 - links keep their own names
    folders = [path if path.is_dir() else path.parent for path in whole.values()]
    levels = zip(*(folder.parts for folder in folders), strict=False)
    common = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return {path: as_id("/".join(whole[path].parts[common:])) for path in paths}


def _is_untyped(file: File) -> bool:
    return not re.fullmatch(r"\.(?=.*[a-z])[a-z0-9~]{1,10}", file.suffix)


def _subject_files(files: list[File]) -> tuple[dict[str, File], set[str]]:
    """Annif's label file for each text that has one, and the ids of all such files."""
    stems = {file.id[:-4]: file.id for file in files if file.id.lower().endswith(".txt")}
    found = [file for file in files if file.id[-4:].lower() in _SUBJECT_FILES and file.id[:-4] in stems]
    found.sort(key=lambda file: file.suffix)  # .tsv comes last, and so wins
    return {stems[file.id[:-4]]: file for file in found}, {file.id for file in found}
