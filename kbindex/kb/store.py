"""The SQLite store of record: transactions, migration, and rows in and out in bulk."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import polars as pl
import sqlalchemy as sa
from filelock import FileLock, Timeout

from kbindex.errors import UserError
from kbindex.kb import schema
from kbindex.kb.layout import REVISION, fingerprint_of
from kbindex.kb.records import BLOCK, COLUMNS, Counts, LanguageCounts, Source, constant_columns

ROWS_PER_INSERT = 500
"""One statement for many rows is twice as fast as one for each."""


@dataclass(frozen=True)
class StoredSource:
    """A source in the store. Equal digests mean equal content."""

    source: Source
    counts: Counts
    digest: str


class Store:
    """The store as one transaction sees it."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection

    def sources(self) -> dict[str, StoredSource]:
        rows = self._connection.execute(sa.select(schema.source).order_by(schema.source.c.name))
        return {row.name: _stored_source(row) for row in rows}

    def named(self, names: Iterable[str]) -> list[StoredSource]:
        sources = self.sources()
        try:
            return [sources[name] for name in dict.fromkeys(names)]
        except KeyError as name:
            raise UserError(f"there is no source {name}; `kbclassify kb list` shows their names") from None

    def fingerprint(self) -> str:
        return fingerprint_of(self._connection.scalars(sa.select(schema.source.c.digest)))

    def add(self, stored: StoredSource, blocks: Iterable[tuple[str, pl.DataFrame]]) -> None:
        values = asdict(stored.source) | {"digest": stored.digest, "counts": asdict(stored.counts)}
        self._connection.execute(sa.insert(schema.source).values(values))
        source_id = self._id(stored.source.name)
        written = dict.fromkeys(COLUMNS, 0)
        for table, rows in blocks:
            self._insert(table, source_id, rows.with_row_index("position", written[table]))
            written[table] += len(rows)

    def _insert(self, table: str, source_id: int, rows: pl.DataFrame) -> None:
        # Binding values is most of the cost, so a column with one value throughout is bound once a statement.
        same = constant_columns(rows.drop("position"))
        shared, rows = [source_id, *same.values()], rows.drop(same)
        values: list[Any] = [None] * (len(rows) * rows.width)
        for place, column in enumerate(rows):
            values[place :: rows.width] = column.to_list()
        # OR FAIL spares SQLite a journal for each statement; on any error the whole transaction is dropped.
        head = f"INSERT OR FAIL INTO {table} (source_id, {', '.join([*same, *rows.columns])})"
        row, step = f"({','.join('?' * rows.width)})", ROWS_PER_INSERT * rows.width
        for start in range(0, len(values), step):
            some = values[start : start + step]
            listed = ",".join([row] * (len(some) // rows.width))
            statement = f"{head} SELECT {'?,' * len(shared)} * FROM (VALUES {listed})"
            self._connection.exec_driver_sql(statement, (*shared, *some))

    def remove(self, name: str) -> None:
        source_id = self._id(name)
        for table in (schema.metadata.tables[table] for table in COLUMNS):
            self._connection.execute(sa.delete(table).where(table.c.source_id == source_id))
        self._connection.execute(sa.delete(schema.source).where(schema.source.c.id == source_id))

    def blocks(self, name: str, table: str, columns: Sequence[str] = ()) -> Iterator[pl.DataFrame]:
        """A source's rows in the order they were added."""
        rows, columns = schema.metadata.tables[table], columns or COLUMNS[table].names()
        of_source = rows.c.source_id == self._id(name)
        last = self._connection.scalar(sa.select(sa.func.max(rows.c.position)).where(of_source))
        # A column as one JSON array reaches polars without a Python object for each value.
        query = sa.select(*(sa.func.json_group_array(rows.c[column]) for column in columns)).where(of_source)
        for start in range(0, 0 if last is None else last + 1, BLOCK):
            arrays = self._connection.execute(query.where(rows.c.position.between(start, start + BLOCK - 1)))
            yield pl.DataFrame(
                _column(column, array, COLUMNS[table][column])
                for column, array in zip(columns, arrays.one(), strict=True)
            )

    def _id(self, name: str) -> int:
        query = sa.select(schema.source.c.id).where(schema.source.c.name == name)
        return int(self._connection.execute(query).scalar_one())


def _column(name: str, array: str, dtype: pl.DataType) -> pl.Series:
    stored = pl.String if dtype == pl.String else pl.Int32
    return pl.Series(name, [array]).str.json_decode(pl.List(stored)).explode().cast(dtype)


def _stored_source(row: sa.Row[Any]) -> StoredSource:
    languages = {code: LanguageCounts(**counts) for code, counts in row.counts["languages"].items()}
    source = Source(row.name, row.label, row.licence, row.url, row.reduced)
    return StoredSource(source, Counts(**row.counts | {"languages": languages}), row.digest)


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[Store]:
    """A view of the store that no other process changes. Writes last only if the block ends well."""
    with _connect(path) as connection:
        if _revision(connection) != REVISION:
            with waiting_lock(path.with_suffix(".lock"), "changing the knowledge base"):
                _migrate(connection, path)
        if write:
            with waiting_lock(path.with_suffix(".lock"), "changing the knowledge base"):
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield Store(connection)
                connection.commit()
        else:
            connection.exec_driver_sql("BEGIN")
            yield Store(connection)


@contextmanager
def waiting_lock(path: Path, activity: str) -> Iterator[None]:
    """Exclude other processes, and tell the user if that means a long wait."""
    lock = FileLock(path)
    try:
        lock.acquire(timeout=10)
    except Timeout:
        logging.getLogger(__name__).warning("waiting for another process that is %s", activity)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _connect(path: Path) -> Iterator[sa.Connection]:
    def connect() -> sqlite3.Connection:
        # Transactions are begun explicitly, because sqlite3 would leave reads and DDL outside them.
        return sqlite3.connect(path, timeout=60, isolation_level=None)

    try:
        with sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool).connect() as connection:
            if not connection.exec_driver_sql("PRAGMA page_count").scalar():
                connection.exec_driver_sql("PRAGMA page_size = 16384")
                connection.exec_driver_sql("PRAGMA auto_vacuum = FULL")  # a removal gives its space back
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")  # readers carry on during an import
            connection.exec_driver_sql("PRAGMA secure_delete = OFF")  # some builds overwrite freed pages
            yield connection
    except sa.exc.DatabaseError as error:
        if getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            remedy = "delete it to start again from the built-in knowledge base"
        elif isinstance(error, sa.exc.OperationalError):
            remedy = "nothing was changed; check that the folder is writable and its disk has room"
        else:
            raise
        raise UserError(f"{path}: {error.orig}; {remedy}") from error


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def migrations_folder() -> Path:
    """Inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "migrations" if (package / "migrations").is_dir() else package.parent / "migrations"


def _migrate(connection: sa.Connection, path: Path) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    if (found := _revision(connection)) not in {None, *known}:
        raise UserError(
            f"{path} was written by a newer kbclassify (store revision {found}, not {REVISION}); "
            "upgrade kbclassify, or set KBCLASSIFY_HOME to another folder"
        )
    command.upgrade(config, "head")
    connection.commit()
