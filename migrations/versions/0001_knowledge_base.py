"""Create sources, and their synsets, senses, glosses and relations."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "source",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False, unique=True),
        Column("label", Text, nullable=False),
        Column("licence", Text, nullable=False),
        Column("url", Text, nullable=False),
        Column("reduced", Boolean, nullable=False),
        Column("digest", Text, nullable=False),
        Column("counts", JSON, nullable=False),
    )
    _create_rows("synset", Column("pos", Text), Column("alias", Text), Column("named", Boolean))
    _create_rows(
        "sense",
        Column("language", Text, nullable=False),
        Column("lemma", Text),
        Column("count", Integer),
        Column("rank", Integer),
        Column("id", Text),
        Column("entry", Text),
    )
    _create_rows("gloss", Column("language", Text, nullable=False), Column("text", Text, nullable=False))
    _create_rows("relation", Column("type", Text, nullable=False), Column("target", Text, nullable=False))


def _create_rows(table: str, *columns: Column[Any]) -> None:
    op.create_table(
        table,
        Column("source_id", Integer, ForeignKey("source.id"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("synset", Text, nullable=False),
        *columns,
        sqlite_with_rowid=False,
    )
