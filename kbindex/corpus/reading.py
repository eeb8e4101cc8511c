"""Documents from whatever the user points at."""

from collections.abc import Iterator
from pathlib import Path

from kbindex.corpus import collections
from kbindex.corpus.document import Document
from kbindex.corpus.files import File
from kbindex.corpus.records import Columns, Record
from kbindex.corpus.tables import TABLES, clean


def read_records(path: Path | str, columns: Columns, purpose: collections.Purpose) -> Iterator[Record]:
    path = Path(path)
    files = [File.at(path)]
    if path.is_dir():
        files = [File.at(p, p.relative_to(path).as_posix()) for p in sorted(path.rglob("*")) if p.is_file()]
    for file in files:
        if file.suffix == ".jsonl":
            yield from collections.read_json_lines(file, columns, purpose)
        elif file.suffix in TABLES:
            yield from collections.read_table(file, columns, purpose)
        else:
            yield Record(Document(file.id, clean(file.text())))


def read_documents(*paths: Path | str, columns: Columns | None = None) -> Iterator[Document]:
    """Stream the documents of files and folders."""
    for path in paths:
        for record in read_records(path, columns or Columns(), "text"):
            yield record.document
