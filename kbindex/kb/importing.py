"""Changing the knowledge base: importing sources, unpacking the starter, and removing sources."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kbindex.errors import UserError
from kbindex.kb.layout import STORE, clear_old_caches, kb_folder
from kbindex.kb.readers import read_paths
from kbindex.kb.records import Reading
from kbindex.kb.spool import spooling
from kbindex.kb.staging import ImportedSource, Staging
from kbindex.kb.store import Store, StoredSource, transaction, waiting_lock
from kbindex.text.language import language_code

STARTER = Path(__file__).parent / "starter" / "starter.jsonl.xz"

LARGE_STORE = 3_000_000
"""Rows above which a change builds the lexicon's arrays at once: the next command would wait for seconds."""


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
    paths = list(map(Path, paths))
    codes = frozenset(map(language_code, languages or ())) or None
    with _staged(paths, codes, folder) as staging:
        if not staging.sources:
            wanted = f" in {', '.join(sorted(codes))}" if codes else ""
            raise UserError(f"{', '.join(map(str, paths))}: found nothing to import{wanted}")
        with open_store(folder, write=True, starter=starter) as store:
            report = ImportReport(tuple(staging.write(store)), dict(staging.reading.skipped))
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
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with waiting_lock(folder / "starter.lock", "unpacking the starter"):
            if not path.exists():  # unless another process was first
                _create(path, [STARTER] if starter else [])
    with transaction(path, write=write) as store:
        yield store


def _create(path: Path, dumps: Sequence[Path]) -> None:
    from kbindex.storage import replacing  # it imports scipy, which an import otherwise does without

    for draft in path.parent.glob(".draft-*"):  # of a process that was killed
        shutil.rmtree(draft)
    for log in path.parent.glob(f"{path.name}-*"):  # SQLite would apply a deleted store's log to the new one
        log.unlink()
    with (
        _staged(dumps, None, path.parent) as staging,
        replacing(path) as draft,
        transaction(draft, write=True) as store,
    ):
        staging.write(store)


def _refresh_arrays(folder: Path) -> None:
    clear_old_caches(folder)
    if sum(stored.counts.rows for stored in list_sources(folder)) > LARGE_STORE:
        from kbindex.kb.lexicon import load_lexicon
        from kbindex.kb.warming import warm

        try:
            warm(load_lexicon(folder))
        except (OSError, UserError) as error:
            logging.getLogger(__name__).warning(
                "the change is stored, but indexing it has to wait: %s", error
            )


@contextmanager
def _staged(paths: Sequence[Path], languages: frozenset[str] | None, folder: Path) -> Iterator[Staging]:
    folder.mkdir(parents=True, exist_ok=True)
    with spooling(folder) as spool:
        staging = Staging(Reading(spool, languages))
        for part in read_paths(paths, staging.reading):
            staging.add(part)
        yield staging
