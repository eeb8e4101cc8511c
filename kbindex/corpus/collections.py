"""Files that hold many documents: tables, JSON Lines and JSON."""

import io
import logging
from array import array
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, count, islice
from typing import Any, Literal

import orjson

from kbindex.corpus.document import Document
from kbindex.corpus.files import MAX_TEXT, MEGABYTE, File
from kbindex.corpus.records import Columns, Record, labels_in, record_maker
from kbindex.corpus.tables import URIS, Row, column_key, read_tables

logger = logging.getLogger(__name__)

Purpose = Literal["text", "label"]
"""What the file is read for, and so must have."""

MAX_JSON_DEPTH = 50
_FIELD_SAMPLE = 1000
"""Objects in which to look for a text field, since the first may lack it."""


def read_table(file: File, columns: Columns, purpose: Purpose) -> Iterator[Record]:
    ids = _numbered(file)
    for table in read_tables(file, columns.knows, lambda header: columns.roles(header)[purpose]):
        if not table.header:
            yield from _headerless(file, table.rows, ids, purpose)
            continue
        _require(file, table.header, columns, purpose)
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
    for position, (number, cells) in enumerate(rows):
        uris = [cell for cell in cells if cell.startswith("<") and URIS.fullmatch(cell)]
        text, *rest = [cell for cell in cells if cell and cell not in uris] or [""]
        if not uris and (rest or (position == 0 and file.suffix != ".tsv")):
            raise _missing(file, purpose, cells, f"row {number}")
        yield Record(Document(next(ids), "\n\n".join([text, *rest])), tuple(labels_in(uris)))


def read_json(file: File, columns: Columns, purpose: Purpose) -> Iterator[Record]:
    """JSON Lines, a list of documents, an object around such a list, columns, or one document."""
    values = json_values(file)
    first = list(islice(values, 2))
    if len(first) != 1 or not isinstance(content := first[0][1], dict):
        return _records(file, chain(first, values), columns, purpose)
    if keys := _row_keys(file, content, columns):
        rows = [{field: column[key] for field, column in content.items()} for key in keys]
        is_numbered = list(map(str, keys)) == list(map(str, range(len(keys))))
        return _records(file, _items(rows), columns, purpose, None if is_numbered else iter(keys))
    lists = [value for value in content.values() if isinstance(value, list) and value]
    lists = [items for items in lists if isinstance(items[0], dict) and columns.roles(items[0])["text"]]
    if len(lists) == 1 and not columns.roles(content)["text"]:
        return _records(file, _items(lists[0]), columns, purpose)
    return _records(file, first, columns, purpose, iter([file.id]) if file.suffix == ".json" else None)


def _row_keys(file: File, content: dict[str, Any], columns: Columns) -> list[Any]:
    """The rows' positions or keys, if `content` is a table saved by columns as pandas does."""
    roles = columns.roles(content)
    fields = roles["id"] or roles["text"] or roles["title"]
    if not fields or not all(isinstance(column, list | dict) for column in content.values()):
        return []
    keys = {f: list(c if isinstance(c, dict) else range(len(c))) for f, c in content.items()}
    rows, column = keys[fields[0]], content[fields[0]]
    if len(set(map(frozenset, keys.values()))) > 1 or any(isinstance(column[row], dict) for row in rows):
        return []
    if len(content) == 1 and isinstance(column, list) and len(rows) > 1 and not roles["id"]:
        raise file.error(
            f"{fields[0]!r} may list documents or paragraphs; add an 'id' for each, or one for all"
        )
    return rows


def json_values(file: File) -> Iterator[tuple[str, Any]]:
    """Each line of JSON Lines or item of a JSON list, with its place."""
    lines = ((number, line) for number, line in enumerate(file.utf8_lines(), 1) if not line.isspace())
    for start, first in islice(lines, 1):
        if first.strip().startswith(b"{") and first.strip().endswith(b"}"):
            for number, line in chain([(start, first)], lines):
                yield f"line {number}", _parse(file, line.removeprefix(BOM_UTF8), [number])
        else:
            content = _whole(file, chain([(start, first)], lines))
            yield from _items(content) if isinstance(content, list) else [("", content)]


def _whole(file: File, lines: Iterable[tuple[int, bytes]]) -> Any:
    text, numbers = io.BytesIO(), array("q")
    for number, line in lines:
        text.write(line.rstrip(b"\r\n") + b"\n")
        numbers.append(number)
        if text.tell() > MAX_TEXT:
            raise file.error(
                f"is one JSON value of over {MAX_TEXT // MEGABYTE} MB; write one object per line"
            )
    return _parse(file, text.getvalue(), numbers)


def _parse(file: File, text: bytes, numbers: Sequence[int]) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        place = f"line {numbers[min(error.lineno, len(numbers)) - 1]}"
        raise file.error(f"is not JSON ({error.msg}); correct or remove it", place) from error


def _items(items: list[Any]) -> Iterator[tuple[str, Any]]:
    return ((f"item {number}", item) for number, item in enumerate(items, 1))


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
        if position < _FIELD_SAMPLE or purpose == "label":
            fields.update(dict.fromkeys(item))
        elif position == _FIELD_SAMPLE:
            _require(file, list(fields), columns, purpose)
        try:
            yield maker(tuple(item))(item, next(ids))
        except ValueError as error:
            raise file.error(str(error), place) from error
    if fields and (position < _FIELD_SAMPLE or purpose == "label"):
        _require(file, list(fields), columns, purpose)


def _too_deep(value: Any, levels: int) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return not levels or any(_too_deep(item, levels - 1) for item in items if type(item) in (dict, list))


def _numbered(file: File) -> Iterator[str]:
    return (f"{file.id}:{number}" for number in count(1))


def _require(file: File, fields: list[str], columns: Columns, purpose: Purpose) -> None:
    roles = columns.roles(fields)
    keys = set(map(column_key, fields))
    for role, names in columns.named.items():
        # The options that name the documents' columns need not fit a separate file of labels.
        absent = [name for name in names if column_key(name) not in keys]
        if absent and (role == "label") == (purpose == "label"):
            raise file.error(f"has no column {absent[0]!r}; its columns are {_listed(fields)}")
    has_text = roles["text"] or roles["title"]
    if purpose == "label" and not (roles["id"] or has_text):
        raise _missing(file, "id", fields)
    if not (has_text if purpose == "text" else roles["label"]):
        raise _missing(file, purpose, fields)
    if purpose == "text" and not roles["text"]:
        logger.warning("%s; only the titles are read", _missing(file, "text", fields))


def _missing(file: File, role: str, fields: list[str], place: str = "") -> Exception:
    problem = f"has no {role} column among {_listed(fields)}; head one {role!r}, or give --{role}-column"
    return file.error(problem, place)


def _listed(fields: list[str]) -> str:
    return ", ".join(repr(field[:30]) for field in fields[:20] if field)
