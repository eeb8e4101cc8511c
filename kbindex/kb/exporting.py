"""Writing the knowledge base as a JSON Lines dump, which `readers.dump` reads back."""

import gzip
import lzma
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import orjson
import polars as pl

from kbindex.errors import UserError
from kbindex.kb.importing import open_store
from kbindex.kb.layout import kb_folder
from kbindex.kb.readers.dump import FORMAT, LISTS, VERSION
from kbindex.kb.records import BLOCK, COLUMNS
from kbindex.kb.spool import spooling
from kbindex.kb.store import Store, StoredSource
from kbindex.progress import track
from kbindex.storage import replacing
from kbindex.text.stopwords import stopwords
from kbindex.text.tokens import fold

OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": partial(gzip.GzipFile, compresslevel=6, mtime=0),
    ".xz": lzma.open,
}

SYNSETS_AT_ONCE = 2 * BLOCK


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
        with replacing(path) as draft, OPENERS.get(path.suffix, open)(draft, "wb") as stream:
            stream.write(_line({"format": FORMAT, "version": VERSION}))
            for stored in chosen:
                reduce = reduce_glosses and stored.counts.glosses > 0
                fields = asdict(replace(stored.source, reduced=stored.source.reduced or reduce))
                stream.write(_line({"source": fields.pop("name"), **fields}))
                records = _records(store, stored, reduce, folder)
                stream.writelines(map(_line, track(records, f"Writing {stored.source.name}", "synsets")))


def _line(record: dict[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def _records(store: Store, stored: StoredSource, reduce: bool, folder: Path) -> Iterator[dict[str, Any]]:
    """A record for each synset. Rows are dealt into buckets by synset, so that one bucket fits in memory."""
    name = stored.source.name
    step = SYNSETS_AT_ONCE
    ids = pl.concat(
        [pl.Series(dtype=pl.String), *(b["synset"] for b in store.blocks(name, "synset", ["synset"]))]
    )
    bounds = ids.sort()[step::step]
    with spooling(folder) as spool:
        for table in COLUMNS:
            for block in store.blocks(name, table):
                block = _reduced(block) if reduce and table == "gloss" else block
                block = block.with_columns(bucket=bounds.search_sorted(block["synset"]))
                for (bucket,), rows in block.partition_by("bucket", as_dict=True, include_key=False).items():
                    spool.add((table, bucket), rows)
        for bucket in range(len(bounds) + 1):
            yield from _nested({table: spool.read((table, bucket)) for table in COLUMNS})


def _nested(tables: dict[str, Iterator[pl.DataFrame]]) -> Iterator[dict[str, Any]]:
    records: dict[str, list[dict[str, Any]]] = {}
    for table, blocks in tables.items():
        for row in (row for block in blocks for row in block.iter_rows(named=True)):
            synset = row.pop("synset")
            fields = {key: value for key, value in row.items() if value is not None}
            if table == "synset":
                records.setdefault(synset, []).append({"synset": synset, **fields})
            else:
                records.setdefault(synset, [{"synset": synset}])[0].setdefault(LISTS[table], []).append(
                    fields
                )
    for synset in sorted(records):
        yield from records[synset]


def _reduced(glosses: pl.DataFrame) -> pl.DataFrame:
    texts = [
        " ".join(sorted(set(words.split()) - stopwords(language)))
        for language, words in zip(glosses["language"], fold(glosses["text"]), strict=True)
    ]
    return glosses.with_columns(text=pl.Series(texts)).filter(pl.col("text") != "")
