"""What an import has read. The store is changed only once all of it has proved readable."""

import hashlib
import logging
from collections import Counter, defaultdict
from dataclasses import astuple, dataclass
from io import BytesIO
from typing import Literal

import polars as pl

from kbindex.kb.records import (
    BLOCK,
    COLUMNS,
    OTHER_LANGUAGE,
    Counts,
    LanguageCounts,
    Part,
    Reading,
    Source,
    complete,
)
from kbindex.kb.store import Store, StoredSource
from kbindex.progress import track


@dataclass(frozen=True)
class ImportedSource:
    """A source that an import read, and what became of it."""

    source: Source
    counts: Counts
    outcome: Literal["added", "replaced", "unchanged"]


class _Tally:
    """The digest and counts of a source's rows."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.filtered = False
        self._digests = {table: hashlib.sha256() for table in COLUMNS}
        self._blocks: set[int] = set()
        self._rows: Counter[tuple[str, str | None]] = Counter()
        self._synsets: defaultdict[str | None, pl.Series] = defaultdict(lambda: pl.Series(dtype=pl.UInt64))

    def add(self, table: str, block: pl.DataFrame) -> bool:
        """Count `block`, unless it was seen before, as when a zip lies beside its unpacked folder."""
        text = BytesIO()
        block.write_csv(text, include_header=False, quote_style="non_numeric")
        if (key := hash(text.getvalue())) in self._blocks:
            return False
        self._blocks.add(key)
        self._digests[table].update(text.getbuffer())
        self._rows[table, None] += len(block)
        if table == "synset":
            self._synsets[None].append(block["synset"].hash())  # hashes take half the memory of ids
        elif "language" in block:
            for (language,), group in block.select("language", pl.col("synset").hash()).group_by("language"):
                self._rows[table, language] += len(group)
                if table == "sense":
                    self._synsets[language].append(group["synset"].unique())
        return True

    @property
    def is_wanted(self) -> bool:
        """Not if it is empty, or the language filter left it without a word."""
        return bool(self._rows) and (not self.filtered or any(language for _, language in self._rows))

    def stored(self) -> StoredSource:
        digests = [digest.hexdigest() for digest in self._digests.values()]
        digest = hashlib.sha256("\n".join(map(str, [*astuple(self.source), *digests])).encode()).hexdigest()
        rows, synsets = self._rows, self._synsets
        languages = {
            code: LanguageCounts(synsets[code].n_unique(), rows["sense", code], rows["gloss", code])
            for code in sorted({code for _, code in rows if code})
        }
        totals = (rows["sense", None], rows["gloss", None], rows["relation", None])
        return StoredSource(self.source, Counts(synsets[None].n_unique(), *totals, languages), digest)


class Staging:
    """Parts, gathered by the name of their source."""

    def __init__(self, reading: Reading) -> None:
        self._spool, self.reading = reading.spool, reading
        self._tallies: dict[str, _Tally] = {}

    @property
    def sources(self) -> list[str]:
        return [name for name, tally in self._tallies.items() if tally.is_wanted]

    def add(self, part: Part) -> None:
        tally = self._tallies.setdefault(part.source.name, _Tally(part.source))
        for table, rows in part.tables.items():
            rows = complete(table, rows)
            if "language" in rows and self.reading.languages and len(rows):
                wanted = pl.col("language").is_in(self.reading.languages)
                rows = self.reading.keep(rows, wanted, OTHER_LANGUAGE)
                tally.filtered = True
            for block in rows.iter_slices(BLOCK):
                if tally.add(table, block):
                    self._spool.add((part.source.name, table), block)

    def write(self, store: Store) -> list[ImportedSource]:
        """Add or replace each source. Equal content is left alone, and full glosses outrank reduced ones."""
        present, imported = store.sources(), []
        for name in self.sources:
            new, old = self._tallies.pop(name).stored(), present.get(name)
            if old and (old.digest == new.digest or new.source.reduced > old.source.reduced):
                imported.append(ImportedSource(old.source, old.counts, "unchanged"))
                continue
            if old:
                _warn_if_smaller(old, new)
                store.remove(name)
            blocks = ((table, rows) for table in COLUMNS for rows in self._spool.read((name, table)))
            store.add(new, track(blocks, f"Storing {name}", "blocks"))
            imported.append(ImportedSource(new.source, new.counts, "replaced" if old else "added"))
        return imported


def _warn_if_smaller(old: StoredSource, new: StoredSource) -> None:
    if new.counts.rows < old.counts.rows / 2:
        sizes = f"{old.counts.senses:,} senses with one of {new.counts.senses:,}"
        logging.getLogger(__name__).warning("replacing %s, a source of %s", old.source.name, sizes)
