"""The JSON Lines dump that `kb export` writes; docs/knowledge-base.md gives the layout."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import orjson
import polars as pl

from kbindex.errors import UserError
from kbindex.kb.readers.files import CHUNK, File
from kbindex.kb.readers.offsets import offset_ids
from kbindex.kb.records import COLUMNS, Part, Source, complete
from kbindex.text.language import language_code

FORMAT = "kbclassify-kb"
VERSION = 1

_RULES = {
    "synset": {
        'a "pos" of n, v, a or r': pl.col("pos")
        .is_in(list("nvarstcpxu"))
        .fill_null(pl.col("alias").is_not_null())
    },
    "sense": {
        'a "language"': pl.col("language").is_not_null(),
        'a "lemma"': pl.coalesce("lemma", "entry").is_not_null(),
        'a "count" of 0 or more': pl.col("count").fill_null(0) >= 0,
        'a "rank" of 1 or more': pl.col("rank").fill_null(1) >= 1,
    },
    "gloss": {f'a "{name}"': pl.col(name).is_not_null() for name in ("language", "text")},
    "relation": {f'a "{name}"': pl.col(name).is_not_null() for name in ("type", "target")},
}
_FAULTS = (ValueError, UserError)

Columns = dict[str, list[Any]]


def recognises(file: File) -> bool:
    return bool(re.match(rb'\{[^\n]*"format"\s*:\s*"%b"' % FORMAT.encode(), file.head))


def read(file: File) -> Iterator[Part]:
    source, done = None, 0
    while lines := file.stream.readlines(CHUNK):
        try:
            parts, source = _parts(lines, source)
        except _FAULTS:
            raise _located(file, lines, source, done) from None
        yield from parts
        done += len(lines)


def _located(file: File, lines: Sequence[bytes], source: Source | None, done: int) -> UserError:
    """The error of the first bad line. Lines are checked in bulk, so it is found by halving."""
    start, end = 0, len(lines)
    while True:
        middle = (start + end + 1) // 2
        try:
            source, start = _parts(lines[start:middle], source)[1], middle
        except _FAULTS as error:
            if middle - start <= 1:
                unreadable = isinstance(error, orjson.JSONDecodeError)
                cause = "not JSON in UTF-8; mend the line or write the dump again" if unreadable else error
                return UserError(f"{file.path}, line {done + middle}: {cause}")
            end = middle


def _parts(lines: Sequence[bytes], source: Source | None) -> tuple[list[Part], Source | None]:
    tables: dict[Source, dict[str, Columns]] = {}
    for line in lines:
        record = {} if line.isspace() else orjson.loads(line.removeprefix(b"\xef\xbb\xbf"))
        if not isinstance(record, dict):
            raise ValueError("expected a JSON object")
        if record.get("format") == FORMAT:
            if str(record.get("version")) != str(VERSION):
                raise ValueError(
                    f"the dump has version {record.get('version')!r}, not {VERSION}; upgrade kbclassify"
                )
        elif record.get("source"):
            label, licence, url = (str(record.get(key) or "") for key in ("label", "licence", "url"))
            source = Source(str(record["source"]), label, licence, url, record.get("reduced") is True)
        elif source:
            for table, rows in record.items():
                _extend(tables.setdefault(source, {}).setdefault(table, {}), table, rows)
        elif record:
            raise ValueError('rows come before any source; put a line {"source": "NAME"} first')
    parts = [
        Part(owner, {table: _frame(table, columns) for table, columns in found.items()})
        for owner, found in tables.items()
    ]
    return parts, source


def _extend(columns: Columns, table: str, rows: Any) -> None:
    """Add rows that are given as columns, where a single value stands for a whole column of it."""
    if table not in COLUMNS or not isinstance(rows, dict) or "synset" not in rows:
        raise ValueError(
            f'"{table}" must be one of {", ".join(COLUMNS)}, and hold an object with the key "synset"'
        )
    lengths = {len(values) for values in rows.values() if isinstance(values, list)} or {1}
    if len(lengths) > 1:
        raise ValueError(
            f'the lists of "{table}" differ in length; give each a value, or null, for every row'
        )
    length, before = lengths.pop(), len(columns.get("synset", ()))
    for name in rows.keys() - columns.keys():
        columns[name] = [None] * before
    for name, column in columns.items():
        values = rows.get(name)
        column.extend(values if isinstance(values, list) else [values] * length)


def _frame(table: str, columns: Columns) -> pl.DataFrame:
    rows = complete(table, pl.DataFrame(_series(table, name, values) for name, values in columns.items()))
    rules = {'a "synset"': pl.col("synset").is_not_null(), **_RULES[table]}
    for need, met in zip(
        rules, rows.select(**{need: rule.all() for need, rule in rules.items()}).row(0), strict=True
    ):
        if not met:
            raise ValueError(f"every {table} needs {need}")
    if "language" in rows:
        codes = {tag: language_code(tag) for tag in rows["language"].unique()}
        if any(tag != code for tag, code in codes.items()):
            rows = rows.with_columns(pl.col("language").replace(codes))
    return rows.with_columns(_ids(rows[name]) for name in ("synset", "target") if name in rows)


def _series(table: str, name: str, values: list[Any]) -> pl.Series:
    if name not in COLUMNS[table]:
        raise ValueError(f'a {table} has no "{name}"; use {", ".join(COLUMNS[table])}')
    dtype = COLUMNS[table][name]
    try:
        return pl.Series(name, values, dtype)
    except (TypeError, OverflowError, pl.exceptions.PolarsError):
        kind = {pl.String(): "a string", pl.Boolean(): "true or false"}.get(dtype, "a whole number")
        raise ValueError(f'the "{name}" of a {table} must be {kind}') from None


def _ids(ids: pl.Series) -> pl.Series:
    """A dump may name WordNet 3.0's synsets by offset."""
    by_offset = ids.str.ends_with("@wordnet-3.0")
    if not by_offset.any():
        return ids
    return offset_ids(ids.str.strip_suffix("@wordnet-3.0"), "3.0").zip_with(by_offset, ids)
