"""Writing the knowledge base as a JSON Lines dump, which `readers.dump` reads back."""

import gzip
import lzma
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from kbindex.errors import UserError
from kbindex.kb.importing import open_store
from kbindex.kb.layout import kb_folder
from kbindex.kb.readers.dump import FORMAT, VERSION
from kbindex.kb.records import COLUMNS, constant_columns
from kbindex.progress import track
from kbindex.storage import replacing
from kbindex.text.stopwords import stopwords
from kbindex.text.tokens import fold

OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": partial(gzip.GzipFile, compresslevel=6, mtime=0),
    ".xz": lzma.open,
}

ROWS_PER_LINE = 5_000
"""Long lines are read fastest; these stay short enough for ordinary tools."""


def export_sources(
    path: Path, names: Iterable[str] = (), *, reduce_glosses: bool = False, folder: Path | None = None
) -> None:
    """Write the sources `names` (default: all) to `path`, compressed if it ends in .gz or .xz.

    `reduce_glosses` writes each gloss as the sorted set of its content words.
    """
    path, folder = Path(path), kb_folder(folder)
    with open_store(folder) as store:
        chosen = store.named(names) or list(store.sources().values())
        if path.is_dir():
            raise UserError(f"{path} is a folder; name a file, such as {path / 'kb.jsonl.gz'}")
        if path.resolve().parent == folder.resolve():
            raise UserError(f"{path} is among the knowledge base's own files; write the dump elsewhere")
        with replacing(path) as draft, OPENERS.get(path.suffix, open)(draft, "wb") as stream:
            stream.write(_line({"format": FORMAT, "version": VERSION}))
            for stored in chosen:
                reduce = reduce_glosses and stored.counts.glosses > 0
                fields = asdict(replace(stored.source, reduced=stored.source.reduced or reduce))
                stream.write(_line({"source": fields.pop("name"), **fields}))
                for table in COLUMNS:
                    for block in track(
                        store.blocks(stored.source.name, table), f"Writing {table} rows", "blocks"
                    ):
                        block = _reduced(block) if reduce and table == "gloss" else block
                        stream.writelines(
                            _line({table: _columns(rows)}) for rows in block.iter_slices(ROWS_PER_LINE)
                        )


def _line(record: dict[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def _columns(rows: pl.DataFrame) -> dict[str, Any]:
    """Columns as lists, but one value for a column that has no other, and nothing for an empty one."""
    single = constant_columns(rows.drop("synset"))
    return {
        column.name: single.get(column.name) if column.name in single else column.to_list()
        for column in rows
        if column.count()
    }


def _reduced(glosses: pl.DataFrame) -> pl.DataFrame:
    texts = [
        " ".join(sorted(set(words.split()) - stopwords(language)))
        for language, words in zip(glosses["language"], fold(glosses["text"]), strict=True)
    ]
    return glosses.with_columns(text=pl.Series(texts)).filter(pl.col("text") != "")
