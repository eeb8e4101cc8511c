"""The store's tables. A change here needs a revision in migrations/ and a new `layout.REVISION`.

Every row belongs to one source and is clustered by it: an import appends, a removal deletes a range, and
there is no other index to keep up. Sources are joined to each other only in the lexicon's arrays, so the
order of imports cannot matter. `records.COLUMNS` explains the columns.
"""

from typing import Any

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, MetaData, Table, Text

metadata = MetaData()

source = Table(
    "source",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("label", Text, nullable=False),
    Column("licence", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("reduced", Boolean, nullable=False),
    Column("digest", Text, nullable=False),
    Column("counts", JSON, nullable=False),
)


def _rows(name: str, *columns: Column[Any]) -> Table:
    return Table(
        name,
        metadata,
        Column("source_id", Integer, ForeignKey("source.id"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("synset", Text, nullable=False),
        *columns,
        sqlite_with_rowid=False,
    )


synset = _rows("synset", Column("pos", Text), Column("alias", Text), Column("named", Boolean))
sense = _rows(
    "sense",
    Column("language", Text, nullable=False),
    Column("lemma", Text),
    Column("count", Integer),
    Column("rank", Integer),
    Column("id", Text),
    Column("entry", Text),
)
gloss = _rows("gloss", Column("language", Text, nullable=False), Column("text", Text, nullable=False))
relation = _rows("relation", Column("type", Text, nullable=False), Column("target", Text, nullable=False))
