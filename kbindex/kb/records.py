"""What every reader produces and the store keeps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from kbindex.kb.spool import Spool

COLUMNS = {
    # alias: another id by which any source may refer to the synset; named: it is a named entity
    "synset": pl.Schema({"synset": pl.String, "pos": pl.String, "alias": pl.String, "named": pl.Boolean}),
    # count: occurrences in a tagged corpus; rank: place among the lemma's senses of one part of speech;
    # id, entry: WN-LMF ids, by which extensions refer to the sense and (leaving theirs null) to its lemma
    "sense": pl.Schema(
        {
            "synset": pl.String,
            "language": pl.String,
            "lemma": pl.String,
            "count": pl.Int32,
            "rank": pl.Int32,
            "id": pl.String,
            "entry": pl.String,
        }
    ),
    "gloss": pl.Schema({"synset": pl.String, "language": pl.String, "text": pl.String}),
    "relation": pl.Schema({"synset": pl.String, "type": pl.String, "target": pl.String}),
}

_TYPES = {name: dtype for columns in COLUMNS.values() for name, dtype in columns.items()}

OTHER_LANGUAGE = "lemmas and glosses in other languages"

BLOCK = 50_000
"""Rows handled at a time: more is a little faster and takes more memory."""


@dataclass(frozen=True)
class Source:
    """A wordnet or dump. Importing a source under a name already in the store replaces it."""

    name: str
    label: str = ""
    licence: str = ""
    url: str = ""
    reduced: bool = False
    """Whether its glosses are only sets of content words."""


@dataclass(frozen=True)
class LanguageCounts:
    """What a source holds in one language; `synsets` counts those with a lemma in it."""

    synsets: int
    senses: int
    glosses: int


@dataclass(frozen=True)
class Counts:
    """What a source holds."""

    synsets: int
    senses: int
    glosses: int
    relations: int
    languages: Mapping[str, LanguageCounts]

    @property
    def rows(self) -> int:
        return self.synsets + self.senses + self.glosses + self.relations


@dataclass(frozen=True)
class Part:
    """Rows of a source, by table. Columns that the source has nothing for may be left out."""

    source: Source
    tables: Mapping[str, pl.DataFrame]


@dataclass(frozen=True)
class Reading:
    """What an import asks of its readers, where they may park rows, and what they left out."""

    spool: Spool
    languages: frozenset[str] | None = None
    skipped: Counter[str] = field(default_factory=Counter)

    def wants(self, language: str) -> bool:
        return self.languages is None or language in self.languages

    def skip(self, what: str, count: int = 1) -> None:
        if count:
            self.skipped[what] += count

    def keep(self, rows: pl.DataFrame, condition: pl.Expr | pl.Series, otherwise: str) -> pl.DataFrame:
        """The rows that meet `condition`; the others are counted as skipped."""
        kept = rows.filter(condition)
        self.skip(otherwise, len(rows) - len(kept))
        return kept


def complete(table: str, rows: pl.DataFrame) -> pl.DataFrame:
    """`rows` with exactly the table's columns."""
    return rows.select(
        (pl.col(name) if name in rows else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in COLUMNS[table].items()
    )


def constant_columns(rows: pl.DataFrame) -> dict[str, Any]:
    """The value of each column that has the same one in every row."""
    constant = rows.select(pl.all().eq_missing(pl.all().first()).all())
    return {name: value for name, value in rows.row(0, named=True).items() if constant[0, name]}


def frame(values: Sequence[Any], names: Sequence[str]) -> pl.DataFrame:
    """A frame of `values`, which run row after row: a tuple for each row would keep the collector busy.

    A column has its type in `COLUMNS`, or else holds strings.
    """
    return pl.DataFrame(
        pl.Series(name, values[place :: len(names)], _TYPES.get(name, pl.String))
        for place, name in enumerate(names)
    )
