"""The knowledge base's folder: where things are, and which caches are current or in use.

This is all that a classification needs of the store, so it uses sqlite3 and not SQLAlchemy, which is slow
to import.
"""

import hashlib
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

from kbindex.home import home

STORE = "store.sqlite"
CACHES = "caches"

STARTER_LANGUAGES = ("en", "de", "fr", "it", "es")

REVISION = "0001"
"""The newest Alembic revision."""

ARRAYS_VERSION = 4
"""Raise this when the same store would give other arrays, as after a change to `fold`."""


def kb_folder(folder: Path | None) -> Path:
    return Path(folder or home() / "kb").absolute()


def fingerprint_of(digests: Iterable[str]) -> str:
    return hashlib.sha256(repr((ARRAYS_VERSION, sorted(digests))).encode()).hexdigest()[:20]


def current_fingerprint(folder: Path) -> str | None:
    """The store's fingerprint, or None if the store is missing, unreadable or of another revision."""
    address = f"{(folder / STORE).as_uri()}?mode=rw"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as store:
        if store.execute("SELECT version_num FROM alembic_version").fetchall() == [(REVISION,)]:
            return fingerprint_of(digest for (digest,) in store.execute("SELECT digest FROM source"))
    return None


def lease(cache: Path) -> sqlite3.Connection:
    """Keep `cache` from being cleared until the result is closed or the process dies.

    A read transaction on an empty database is a shared file lock that works on every platform.
    """
    cache.parent.mkdir(exist_ok=True)
    lock = sqlite3.connect(cache.with_suffix(".lease"), timeout=600, check_same_thread=False)
    lock.execute("BEGIN")
    lock.execute("SELECT * FROM sqlite_master").fetchall()
    return lock


def clear_old_caches(folder: Path) -> None:
    """Delete the caches of earlier states of the store, except those that a process is still using."""
    current = current_fingerprint(folder)
    for path in (folder / CACHES).glob("*.lease"):
        cache = path.with_suffix("")
        if cache.name == current or not cache.exists():
            continue
        with suppress(sqlite3.OperationalError, OSError), closing(sqlite3.connect(path, timeout=0)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            cache.rename(cache.with_suffix(".old"))  # so that a half-deleted cache is never read
    for old in (folder / CACHES).glob("*.old"):
        shutil.rmtree(old, ignore_errors=True)
