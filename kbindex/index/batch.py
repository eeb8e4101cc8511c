"""The unit of work: analysed documents of one language."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import orjson
import polars as pl

from kbindex.arrays import Ints
from kbindex.corpus.document import Document
from kbindex.kb.lexicon import Lexicon
from kbindex.text.analysis import analyser
from kbindex.text.language import detect_language, language_code
from kbindex.text.terms import Terms
from kbindex.text.tokens import Tokens, tokenise

BATCH_DOCUMENTS = 8192
BATCH_CHARACTERS = 12_000_000
"""A batch closes at either limit. Larger ones repeat less work per distinct word, and need more memory."""

SCHEMA = pl.Schema(
    {
        "place": pl.Int64(),
        "id": pl.String(),
        "language": pl.String(),
        "title": pl.String(),
        "text": pl.String(),
        "metadata": pl.String(),
        "problem": pl.String(),
    }
)
"""A table of documents. ``place`` is unique within an index and rises in the order of adding."""


@dataclass(frozen=True, eq=False)
class Batch:
    """Documents of one language in order of place. Row ``i`` of every matrix is document ``i``."""

    language: str
    documents: pl.LazyFrame
    """Columns as in `SCHEMA`; lazy, because most work never needs the text."""
    terms: Terms

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def keys(self) -> pl.DataFrame:
        """The columns ``place``, ``id``, ``title`` and ``problem``."""
        return self.documents.select("place", "id", "title", "problem").collect()

    @property
    def places(self) -> Ints:
        return self.keys["place"].to_numpy()

    def take(self, rows: Ints) -> "Batch":
        """These rows, which must be in rising order."""
        chosen = self.documents.filter(pl.col("place").is_in(self.places[rows].tolist()))
        return replace(self, documents=chosen, terms=self.terms.take(rows))


def tables(documents: Iterable[Document], first_place: int = 0) -> Iterator[pl.DataFrame]:
    """Sort documents by language, detecting it where need be, into tables of a batch's size."""
    rows: dict[str, list[tuple[object, ...]]] = {}
    characters: dict[str, int] = {}
    for place, document in enumerate(documents, first_place):
        title, text = document.title, document.text
        language = (
            language_code(document.language) if document.language else detect_language(f"{title}\n{text}")
        )
        metadata = orjson.dumps(dict(document.metadata)).decode()
        table = rows.setdefault(language, [])
        table.append((place, document.id, language, title, text, metadata, document.problem))
        characters[language] = characters.get(language, 0) + len(title) + len(text)
        if len(table) >= BATCH_DOCUMENTS or characters[language] >= BATCH_CHARACTERS:
            del characters[language]
            yield pl.DataFrame(rows.pop(language), SCHEMA, orient="row")
    for table in rows.values():
        yield pl.DataFrame(table, SCHEMA, orient="row")


def documents_of(table: pl.DataFrame) -> list[Document]:
    rows = table.drop("place").iter_rows(named=True)
    return [Document(**{**row, "metadata": orjson.loads(row["metadata"])}) for row in rows]


def tokens_of(table: pl.DataFrame) -> Tokens:
    return tokenise(table["text"], table["title"])


def batch_of(table: pl.DataFrame, lexicon: Lexicon) -> Batch:
    """Analyse one of `tables`."""
    language = table["language"][0]
    return Batch(language, table.lazy(), analyser(lexicon, language).analyse(tokens_of(table)))
