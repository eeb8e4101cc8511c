"""Changing the knowledge base: importing sources, unpacking the starter, and removing sources."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from io import BytesIO
from pathlib import Path
from typing import Literal

import polars as pl

from kbindex.errors import UserError
from kbindex.kb.layout import STORE, clear_old_caches, kb_folder
from kbindex.kb.readers import read_paths
from kbindex.kb.records import BLOCK, COLUMNS, Counts, LanguageCounts, Part, Reading, Source, complete
from kbindex.kb.spool import Spool, spooling
from kbindex.kb.store import Store, StoredSource, transaction, waiting_lock
from kbindex.progress import track
from kbindex.storage import replacing
from kbindex.text.language import language_code

STARTER = Path(__file__).parent / "starter" / "starter.jsonl.xz"

LARGE_STORE = 3_000_000
"""Rows above which a change builds the lexicon's arrays at once: the next command would wait for seconds."""

Outcome = Literal["added", "replaced", "unchanged"]


@dataclass(frozen=True)
class ImportedSource:
    """A source that an import read, and what became of it."""

    source: Source
    counts: Counts
    outcome: Outcome


@dataclass(frozen=True)
class ImportReport:
    """What an import read, and how many things it skipped for each reason."""

    sources: tuple[ImportedSource, ...]
    skipped: Mapping[str, int]


def import_sources(
    paths: Iterable[Path],
    languages: Iterable[str] | None = None,
    *,
    starter: bool = True,
    folder: Path | None = None,
) -> ImportReport:
    """Import the wordnets and dumps in files, folders and archives: all of them or, on any error, none.

    `languages` keeps only lemmas and glosses in those languages. With `starter=False`, a knowledge base that
    does not exist yet begins empty. `folder` holds the knowledge base (default: ``kb`` in the home folder).
    """
    folder = kb_folder(folder)
    with _staged(list(map(Path, paths)), languages, folder) as staging:
        with open_store(folder, write=True, starter=starter) as store:
            report = staging.write(store)
    _refresh_arrays(folder)
    return report


def list_sources(folder: Path | None = None) -> list[StoredSource]:
    """The sources in the knowledge base, by name."""
    with open_store(kb_folder(folder)) as store:
        return list(store.sources().values())


def remove_sources(names: Iterable[str], folder: Path | None = None) -> None:
    """Take sources out of the knowledge base. What other sources say about the same synsets stays."""
    folder = kb_folder(folder)
    with open_store(folder, write=True) as store:
        for stored in store.named(names):
            store.remove(stored.source.name)
    _refresh_arrays(folder)


@contextmanager
def open_store(folder: Path, *, write: bool = False, starter: bool = True) -> Iterator[Store]:
    """A transaction on the store in `folder`, which is first made from the starter if there is none."""
    path = folder / STORE
    if starter and not path.exists():
        with _staged([STARTER], None, folder) as staging:
            with waiting_lock(folder / "starter.lock", "unpacking the starter"):
                _create(path, staging)
    with transaction(path, write=write) as store:
        yield store


def _create(path: Path, staging: "_Staging") -> None:
    if path.exists():  # another process was first
        return
    for draft in path.parent.glob(".draft-*"):  # of a process that was killed
        shutil.rmtree(draft)
    for log in path.parent.glob(f"{path.name}-*"):  # SQLite would apply a deleted store's log to the new one
        log.unlink()
    with replacing(path) as draft, transaction(draft, write=True) as store:
        staging.write(store)


def _refresh_arrays(folder: Path) -> None:
    from kbindex.kb.lexicon import load_lexicon

    clear_old_caches(folder)
    if sum(sum(astuple(stored.counts)[:4]) for stored in list_sources(folder)) > LARGE_STORE:
        load_lexicon(folder)


@contextmanager
def _staged(paths: Sequence[Path], languages: Iterable[str] | None, folder: Path) -> Iterator["_Staging"]:
    reading = Reading(frozenset(map(language_code, languages)) if languages else None)
    folder.mkdir(parents=True, exist_ok=True)
    with spooling(folder) as spool:
        staging = _Staging(spool, reading)
        for part in read_paths(paths, reading):
            staging.add(part)
        if not staging.sources:
            wanted = f" in {', '.join(sorted(reading.languages))}" if reading.languages else ""
            raise UserError(f"{', '.join(map(str, paths))}: found nothing to import{wanted}")
        yield staging


class _Staging:
    """Everything that an import has read. The store is opened only once all of it has proved readable."""

    def __init__(self, spool: Spool, reading: Reading) -> None:
        self._spool, self._reading = spool, reading
        self._digests: dict[Source, dict[str, hashlib._Hash]] = {}
        self._by_name: dict[str, Source] = {}
        self._with_words: set[Source] = set()
        self._filtered: set[Source] = set()

    @property
    def sources(self) -> list[Source]:
        """Those read, but for any that the language filter left without a word."""
        return [
            source for source in self._digests if source in self._with_words or source not in self._filtered
        ]

    def add(self, part: Part) -> None:
        source = self._by_name.setdefault(part.source.name, part.source)
        for table, rows in part.tables.items():
            rows = complete(table, rows)
            if "language" in rows and self._reading.languages and len(rows):
                wanted = pl.col("language").is_in(self._reading.languages)
                rows = self._reading.keep(rows, wanted, "lemmas and glosses in other languages")
                (self._with_words if len(rows) else self._filtered).add(source)
            # In one order whatever the file's, so that an exported source comes back with the same digest.
            for block in rows.sort("synset", maintain_order=True).iter_slices(BLOCK):
                text = BytesIO()
                block.write_csv(text, include_header=False, quote_style="non_numeric")
                digests = self._digests.setdefault(source, {})
                digests.setdefault(table, hashlib.sha256()).update(text.getbuffer())
                self._spool.add((source, table), block)

    def write(self, store: Store) -> ImportReport:
        present, imported = store.sources(), []
        for source in self.sources:
            tables = sorted((table, digest.hexdigest()) for table, digest in self._digests[source].items())
            digest = hashlib.sha256(repr((astuple(source), tables)).encode()).hexdigest()
            old = present.get(source.name)
            if old and (old.digest == digest or source.reduced > old.source.reduced):
                imported.append(ImportedSource(old.source, old.counts, "unchanged"))
                continue
            if old:
                store.remove(source.name)
            counts = self._count(source)
            blocks = ((table, rows) for table in COLUMNS for rows in self._spool.read((source, table)))
            store.add(StoredSource(source, counts, digest), track(blocks, f"Storing {source.name}", "blocks"))
            imported.append(ImportedSource(source, counts, "replaced" if old else "added"))
        return ImportReport(tuple(imported), dict(self._reading.skipped))

    def _count(self, source: Source) -> Counts:
        rows: Counter[tuple[str, str | None]] = Counter()
        synsets: dict[str | None, pl.Series] = {}  # hashes take half the memory of ids
        for table in COLUMNS:
            for block in self._spool.read((source, table)):
                rows[table, None] += len(block)
                groups = block.partition_by("language", as_dict=True) if "language" in block else {}
                rows.update({(table, language): len(group) for (language,), group in groups.items()})
                for (key,), group in {"synset": {(None,): block}, "sense": groups}.get(table, {}).items():
                    synsets.setdefault(key, pl.Series(dtype=pl.UInt64)).append(group["synset"].hash())
        distinct = Counter({key: hashes.n_unique() for key, hashes in synsets.items()})
        languages = {
            code: LanguageCounts(distinct[code], rows["sense", code], rows["gloss", code])
            for code in sorted({code for _, code in rows if code})
        }
        return Counts(
            distinct[None], rows["sense", None], rows["gloss", None], rows["relation", None], languages
        )
