"""One batch of an embedded index, as a folder that never changes once written."""

import shutil
import uuid
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import polars as pl
from scipy import sparse

from kbindex.arrays import Ints
from kbindex.index.batch import Batch
from kbindex.kb.lexicon import Lexicon
from kbindex.storage import Arrays, cached_arrays, load_array, load_arrays, replacing, save_arrays
from kbindex.text import analysis
from kbindex.text.terms import Terms
from kbindex.text.tokens import Tokens
from kbindex.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Postings:
    """A segment's `Terms.vectors` by term, so that a search reads only the terms that it asks for."""

    terms: Vocabulary
    places: Ints
    weights: sparse.csr_array
    """Terms × documents."""


@dataclass(frozen=True)
class Segment:
    folder: Path
    language: str
    size: int

    @classmethod
    def write(cls, parent: Path, table: pl.DataFrame, tokens: Tokens) -> Self:
        folder = parent / uuid.uuid4().hex
        with replacing(folder) as draft:
            save_arrays(draft / "tokens", vars(tokens))
            table.write_parquet(draft / "documents.parquet", compression="lz4", row_group_size=512)
        return cls(folder, table["language"][0], len(table))

    def documents(self) -> pl.LazyFrame:
        return pl.scan_parquet(self.folder / "documents.parquet", glob=False, hive_partitioning=False)

    def places(self) -> Ints:
        return self.documents().select("place").collect()["place"].to_numpy()

    @property
    def length(self) -> int:
        """In tokens."""
        return len(load_array(self.folder / "tokens" / "ids.npy"))

    def tokens(self) -> Tokens:
        return Tokens(**load_arrays(self.folder / "tokens"))

    def batch(self, lexicon: Lexicon) -> Batch:
        """The documents with their terms, which are cached for the latest knowledge base."""
        tokens = self.tokens()
        folder = self._cache("terms", lexicon)

        def analyse() -> Arrays:
            for stale in {*self.folder.glob("terms-*"), *self.folder.glob("postings-*")} - {folder}:
                shutil.rmtree(stale, ignore_errors=True)
            terms = analysis.analyser(lexicon, self.language).analyse(tokens)
            return {
                field.name: getattr(terms, field.name) for field in fields(terms) if field.name != "tokens"
            }

        return Batch(self.language, self.documents(), Terms(tokens, **cached_arrays(folder, analyse)))

    def postings(self, lexicon: Lexicon) -> Postings:
        def invert() -> Arrays:
            batch = self.batch(lexicon)
            return vars(Postings(batch.terms.vocabulary, batch.places, batch.terms.vectors().T.tocsr()))

        return Postings(**cached_arrays(self._cache("postings", lexicon), invert))

    def _cache(self, kind: str, lexicon: Lexicon) -> Path:
        return self.folder / f"{kind}-{analysis.VERSION}-{lexicon.fingerprint}"
