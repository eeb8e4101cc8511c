"""A reviewer's decisions, in a SQLite file. Each is on disk before the call that makes it returns."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Literal

from classifier.labels import Labels
from kbindex.errors import UserError
from kbindex.home import home
from kbindex.index.elastic.address import Address, is_address

FORMAT = 1
_APPLICATION = int.from_bytes(b"kbcr")
_TABLE = (
    "CREATE TABLE decision (step INTEGER NOT NULL, document TEXT NOT NULL, verdict TEXT NOT NULL, class TEXT)"
)

Verdict = Literal["accept", "reject", "withdraw", "complete"]


@dataclass(frozen=True, slots=True)
class Decision:
    document: str
    verdict: Verdict
    """``withdraw`` takes back what was said of a class, and ``complete`` says that the document has its
    accepted classes and no others."""
    label: str | None = None
    """A class id; none for ``complete``."""


class DecisionStore:
    """Decisions in steps, the last of which can be undone. Threads and processes may share a file."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._transaction() as store:
            (application,) = store.execute("PRAGMA application_id").fetchone()
            (version,) = store.execute("PRAGMA user_version").fetchone()
            if not store.execute("SELECT name FROM sqlite_master").fetchall():
                store.execute(_TABLE)
                store.execute(f"PRAGMA application_id = {_APPLICATION}")
                store.execute(f"PRAGMA user_version = {FORMAT}")
            elif application != _APPLICATION:
                raise UserError(f"{self.path}: another program's database; name a new file for the decisions")
            elif version > FORMAT:
                raise UserError(f"{self.path}: made by a newer kbclassify; upgrade to open it")

    def record(self, decisions: Sequence[Decision]) -> None:
        """Store one step, whole or not at all."""
        with self._transaction() as store:
            (step,) = store.execute("SELECT coalesce(max(step), 0) + 1 FROM decision").fetchone()
            rows = [(step, *astuple(decision)) for decision in decisions]
            store.executemany("INSERT INTO decision VALUES (?, ?, ?, ?)", rows)

    def undo(self) -> list[Decision]:
        """Delete the last step, and give its decisions."""
        last = "WHERE step = (SELECT max(step) FROM decision)"
        with self._transaction() as store:
            undone = _select(store, last)
            store.execute(f"DELETE FROM decision {last}")
        return undone

    def decisions(self) -> list[Decision]:
        """Oldest first."""
        with self._transaction() as store:
            return _select(store)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as store:
                store.execute("BEGIN IMMEDIATE")
                yield store
                store.execute("COMMIT")
        except sqlite3.DatabaseError as error:
            remedy = "give --decisions a file of its own that you can write to"
            raise UserError(f"{self.path}: cannot keep decisions here ({error}); {remedy}") from error


def default_store(*sources: Path | str) -> Path:
    """The file for decisions about an index or some files. It lies outside them, so it outlasts a rebuild."""
    names = sorted(
        str(Address.of_index(each) if is_address(each) else Path(each).resolve()) for each in sources
    )
    return home() / "decisions" / f"{hashlib.sha256(repr(names).encode()).hexdigest()[:16]}.sqlite"


def _select(store: sqlite3.Connection, condition: str = "") -> list[Decision]:
    rows = store.execute(f"SELECT document, verdict, class FROM decision {condition} ORDER BY rowid")
    return [Decision(*row) for row in rows]


def with_decisions(labels: Labels, decisions: Iterable[Decision]) -> Labels:
    """`labels`, corrected by each decision in turn.

    >>> with_decisions(Labels(), [Decision("d1", "accept", "law"), Decision("d1", "complete")]).complete
    {'d1': ('law',)}
    """
    complete, accepted, rejected = dict(labels.complete), dict(labels.accepted), dict(labels.rejected)
    for decision in decisions:
        id_, label = decision.document, decision.label
        if label is None:
            complete.setdefault(id_, accepted.pop(id_, ()))
            continue
        for verdict, said in (("accept", complete if id_ in complete else accepted), ("reject", rejected)):
            others = tuple(each for each in said.get(id_, ()) if each != label)
            said[id_] = (*others, label) if decision.verdict == verdict else others
    partial = ({id_: classes for id_, classes in said.items() if classes} for said in (accepted, rejected))
    return Labels(complete, *partial)
