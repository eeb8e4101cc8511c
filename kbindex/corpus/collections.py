"""Files that hold many documents: tables, JSON Lines and JSON."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, count
from typing import Any, Literal

import orjson

from kbindex.corpus.document import Document
from kbindex.corpus.files import MAX_FILE, File
from kbindex.corpus.records import Columns, Record, labels_in, record_maker
from kbindex.corpus.tables import Row, read_tables

Purpose = Literal["text", "label"]
"""What the file is read for, and so must have."""

MAX_JSON_DEPTH = 50


def read_table(file: File, columns: Columns, purpose: Purpose) -> Iterator[Record]:
    ids = _numbered(file)
    for table in read_tables(file, columns.knows):
        if not table.header:
            yield from _headerless(file, table.rows, ids, purpose)
            continue
        _require(file, table.header, columns, purpose, columns.named)
        for name in chain.from_iterable(columns.roles(table.header).values()):
            if table.header.count(name) > 1:
                raise file.error(f"has two columns named {name!r}; rename one")
        make = record_maker(table.header, columns)
        for number, cells in table.rows:
            try:
                yield make(dict(zip(table.header, cells, strict=True)), next(ids))
            except ValueError as error:
                raise file.error(str(error), f"row {number}") from error


def _headerless(file: File, rows: Iterator[Row], ids: Iterator[str], purpose: Purpose) -> Iterator[Record]:
    """Annif's short-text format: a text, a tab, and subject URIs in angle brackets."""
    for position, (number, (text, *rest)) in enumerate(rows):
        uris = " ".join(rest).strip()
        if not uris.startswith("<") and (uris or (position == 0 and file.suffix != ".tsv")):
            raise _missing(file, purpose, [text, *rest], f"row {number}")
        yield Record(Document(next(ids), text), tuple(labels_in(uris)))


def read_json_lines(file: File, columns: Columns, purpose: Purpose) -> Iterator[Record]:
    return _records(file, json_lines(file), columns, purpose)


def json_lines(file: File) -> Iterator[tuple[str, Any]]:
    """Each line's place and value."""
    for number, line in enumerate(file.lines(), 1):
        if not line.isspace():
            try:
                yield f"line {number}", orjson.loads(line.removeprefix("\ufeff"))
            except orjson.JSONDecodeError as error:
                problem = f"is not JSON ({error.msg}, column {error.colno}); write one whole object per line"
                raise file.error(problem, f"line {number}") from error


def read_json(file: File, columns: Columns, purpose: Purpose) -> Iterator[Record]:
    """A list of documents, an object around such a list, one document, or JSON Lines under this ending."""
    text = file.text(MAX_FILE)
    try:
        content = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        if error.pos and text[error.pos :].startswith("{") and text[: error.pos].strip().count("\n") == 0:
            return read_json_lines(file.holding(text), columns, purpose)
        raise file.error(f"is not JSON ({error.msg})", f"line {error.lineno}") from error
    if isinstance(content, dict):
        roles = columns.roles(content)
        lists = [v for v in content.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        lists = [items for items in lists if columns.roles(items[0])["text"]] or lists
        if len(lists) != 1 or roles["text"]:
            return _records(file, [("", content)], columns, purpose, iter([file.id]))
        content = lists[0]
    items = content if isinstance(content, list) else [content]
    return _records(file, ((f"item {n}", item) for n, item in enumerate(items, 1)), columns, purpose)


def _records(
    file: File,
    objects: Iterable[tuple[str, Any]],
    columns: Columns,
    purpose: Purpose,
    ids: Iterator[str] | None = None,
) -> Iterator[Record]:
    maker = lru_cache(256)(partial(record_maker, columns=columns))
    ids = ids or _numbered(file)
    fields: dict[str, None] = {}
    for position, (place, item) in enumerate(objects):
        if not isinstance(item, dict):
            raise file.error('is not an object such as {"id": "d1", "text": "..."}', place)
        if _too_deep(item, MAX_JSON_DEPTH):
            raise file.error(f"is nested more than {MAX_JSON_DEPTH} levels deep; flatten it", place)
        if position < 1000 or purpose == "label":  # an object may lack a field that the later ones have
            fields.update(dict.fromkeys(item))
        elif position == 1000:
            _require(file, list(fields), columns, purpose, columns.named)
        try:
            yield maker(tuple(item))(item, next(ids))
        except ValueError as error:
            raise file.error(str(error), place) from error
    if fields:
        _require(file, list(fields), columns, purpose, columns.named)


def _too_deep(value: Any, levels: int) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return not levels or any(_too_deep(item, levels - 1) for item in items if type(item) in (dict, list))


def _numbered(file: File) -> Iterator[str]:
    return (f"{file.id}:{number}" for number in count(1))


def _require(file: File, fields: list[str], columns: Columns, purpose: Purpose, named: Iterable[str]) -> None:
    roles = columns.roles(fields)
    for role in named:
        if len(roles[role]) < len(columns.named[role]) and (role != "label" or purpose == "label"):
            names = ", ".join(map(repr, columns.named[role]))
            raise file.error(f"has no column {names}; its columns are {_listed(fields)}")
    has_text = roles["text"] or roles["title"]
    if purpose == "label" and not (roles["id"] or has_text):
        raise _missing(file, "id", fields)
    if not (has_text if purpose == "text" else roles["label"]):
        raise _missing(file, purpose, fields)


def _missing(file: File, role: str, fields: list[str], place: str = "") -> Exception:
    problem = f"has no {role} column among {_listed(fields)}; head one {role!r}, or give --{role}-column"
    return file.error(problem, place)


def _listed(fields: list[str]) -> str:
    return ", ".join(repr(field[:30]) for field in fields[:20] if field)
