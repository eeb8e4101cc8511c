"""The JSON Lines dump that `kb export` writes; docs/knowledge-base.md gives the layout."""

import re
from collections.abc import Iterator
from io import BytesIO

import orjson
import polars as pl

from kbindex.errors import UserError
from kbindex.kb.readers.files import File
from kbindex.kb.readers.names import known_language
from kbindex.kb.records import COLUMNS, Part, Reading, Source

FORMAT = "kbclassify-kb"
VERSION = 1

LISTS = {"sense": "senses", "gloss": "glosses", "relation": "relations"}
"""The key under which a synset's line lists the rows of each table."""

CHUNK = 1 << 23
"""Bytes parsed at a time."""

_SOURCE = pl.Schema(
    {"source": pl.String, "label": pl.String, "licence": pl.String, "url": pl.String, "reduced": pl.Boolean}
)
_LINE = pl.Schema(
    _SOURCE
    | COLUMNS["synset"]
    | {
        key: pl.List(pl.Struct(list(map(pl.Field, *zip(*list(COLUMNS[table].items())[1:])))))
        for table, key in LISTS.items()
    }
)


def recognises(file: File) -> bool:
    return bool(re.match(rb'\W*\{[^\n]*"format"\s*:\s*"%b"' % FORMAT.encode(), file.head))


def read(file: File, reading: Reading) -> Iterator[Part]:
    header = orjson.loads(file.stream.readline())
    source = None
    while lines := file.stream.readlines(CHUNK):
        rows = pl.read_ndjson(BytesIO(b"".join(lines)), schema=_LINE)
        for group in rows.with_columns(group=pl.col("source").is_not_null().cum_sum()).partition_by("group"):
            if group[0, "source"]:
                source = Source(*group.select(_SOURCE.names()).row(0))
                group = group[1:]
            tables = {"synset": group.filter(pl.col("pos").is_not_null() | pl.col("alias").is_not_null())}
            for table, key in LISTS.items():
                tables[table] = group.select("synset", key).explode(key).drop_nulls(key).unnest(key)
            yield Part(source, tables)
