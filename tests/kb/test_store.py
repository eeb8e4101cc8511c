import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from kbindex import UserError, list_sources
from kbindex.kb import layout, schema, store


def sql(kb, statement):
    with closing(sqlite3.connect(kb.folder / layout.STORE, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_make_the_schema(kb):
    kb.add(kb.tab())
    assert ScriptDirectory(str(store.migrations_folder())).get_current_head() == layout.REVISION
    with sa.create_engine(
        f"sqlite:///{kb.folder / layout.STORE}", poolclass=sa.NullPool
    ).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@pytest.fixture
def next_release(kb, monkeypatch):
    """Make a store, then become a release with one more revision, which runs the given code as well."""

    def release(code=""):
        kb.add(kb.tab())
        folder = shutil.copytree(store.migrations_folder(), kb.root / "migrations")
        (folder / "versions" / "next.py").write_text(
            f"from alembic import op\nrevision, down_revision = 'next', {layout.REVISION!r}\n"
            f"def upgrade():\n    op.execute('ALTER TABLE source ADD note TEXT')\n    {code}\n"
        )
        monkeypatch.setattr(store, "migrations_folder", lambda: folder)
        for module in (store, layout):
            monkeypatch.setattr(module, "REVISION", "next")

    return release


def test_an_older_store_is_migrated(kb, next_release):
    next_release()
    assert kb.senses("Hund", "de")
    assert sql(kb, "SELECT name, note, version_num FROM source, alembic_version") == [
        ("small-net-deu", None, "next")
    ]


def test_a_failed_migration_changes_nothing(kb, next_release):
    next_release("1 / 0")
    before = sql(kb, "SELECT * FROM source, alembic_version")
    with pytest.raises(ZeroDivisionError):
        list_sources(kb.folder)
    assert sql(kb, "SELECT * FROM source, alembic_version") == before


def test_a_newer_store_is_refused_even_with_a_fresh_cache(kb):
    kb.add(kb.tab())
    assert kb.lexicon.cache.exists()
    sql(kb, "UPDATE alembic_version SET version_num = '9999'")
    for use in (lambda: kb.lexicon, lambda: kb.add(kb.pets())):
        with pytest.raises(UserError, match="newer kbclassify"):
            use()


def test_a_damaged_store_says_how_to_recover(kb):
    kb.add(kb.tab())
    (kb.folder / layout.STORE).write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="delete it"):
        kb.senses("Hund")
