"""The index that needs no server: a folder of segments, and a manifest that says which of them count.

A write makes new segments and then replaces the manifest in one step, so an interrupted one changes nothing.
"""

import hashlib
import shutil
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import orjson
import polars as pl
from filelock import FileLock

from kbindex.arrays import Ints, take_rows
from kbindex.corpus.document import Document
from kbindex.errors import UserError
from kbindex.index.batch import SCHEMA, Batch, documents_of, tables, tokens_of
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import HITS, Added, Queries
from kbindex.index.segment import Postings, Segment
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import in_parallel
from kbindex.progress import track
from kbindex.storage import replacing
from kbindex.text import analysis
from kbindex.text.tokens import Tokens
from kbindex.vocabulary import Vocabulary

FORMAT = 1
MANIFEST = "kbclassify-index.json"

SMALL_SEGMENT = 1_000_000
"""Neighbouring segments with fewer tokens than this between them are joined, so that adding documents one
at a time does not make reading slow."""
JOINED_GROWTH = 4
"""A segment is rewritten only to join one that is at least a quarter of its size, so adding costs in step
with what is added."""


class EmbeddedIndex:
    """An `Index` in a local folder. It reads the state that it last opened or wrote."""

    _segments: list[Segment]
    _next_place: int

    def __init__(self, folder: Path, lexicon: Lexicon, create: bool = False, searched: bool = True) -> None:
        """One that is to be `searched` inverts new documents at once, so that no query waits for that."""
        self.folder = folder
        self.lexicon = lexicon
        self._searched = searched
        if not (folder / MANIFEST).exists():
            self._create(create)
        self._read_manifest()

    @property
    def cache(self) -> Path:
        names = [segment.folder.name for segment in self._segments]
        state = repr((names, self.lexicon.fingerprint, analysis.VERSION))
        return self.folder / "cache" / hashlib.sha256(state.encode()).hexdigest()[:16]

    def add(self, documents: Iterable[Document]) -> Added:
        with self._writing():
            first_place = self._next_place
            read = tables(track(documents, "Indexing", "documents"), first_place)
            written = list(in_parallel(self._write_segment, read))
            count = sum(segment.size for segment in written)
            self._segments += written
            self._next_place += count
            new = _table(written).select("id").collect().to_series()
            namesakes = self._places_of(new)
            replaced = self._delete(namesakes.filter(~pl.col("id").is_last_distinct())["place"])
        return Added(count, replaced, first_place)

    def remove(self, ids: Collection[str]) -> int:
        with self._writing():
            return self._delete(self._places_of(pl.Series(list(ids), dtype=pl.String))["place"])

    def status(self) -> Mapping[str, int]:
        sizes: Counter[str] = Counter()
        for segment in self._segments:
            sizes[segment.language] += segment.size
        return dict(sorted(sizes.items()))

    def ids(self) -> pl.DataFrame:
        with self._reading():
            return _table(self._segments).select("place", "id", "language").sort("place").collect()

    def documents(self, places: Ints) -> list[Document]:
        with self._reading():
            chosen = _table(self._segments).filter(pl.col("place").is_in(places.tolist()))
            return documents_of(chosen.sort("place").collect())

    def batches(self, language: str, places: Ints | None = None) -> Iterator[Batch]:
        segments = [segment for segment in self._segments if segment.language == language]

        def chosen(segment: Segment) -> Batch | None:
            if places is None:
                return segment.batch(self.lexicon)
            if not len(rows := np.flatnonzero(np.isin(segment.places(), places))):
                return None
            batch = segment.batch(self.lexicon)
            return batch if len(rows) == len(batch) else batch.take(rows)

        with self._reading():
            yield from filter(None, in_parallel(chosen, segments))

    def frequencies(self, language: str, terms: Vocabulary) -> Ints:
        total = np.zeros(len(terms), np.int64)
        for postings in self._postings(language):
            total += np.append(np.diff(postings.weights.indptr), 0)[postings.terms.find(terms.strings)]
        return total

    def search(self, queries: Queries, cutoff: Cutoff) -> pl.DataFrame:
        def hits(postings: Postings) -> pl.DataFrame:
            asked = take_rows(postings.weights, postings.terms.find(queries.terms.strings))
            scores = (queries.weights @ asked).tocoo()
            pairs = pl.DataFrame([scores.row, postings.places[scores.col], scores.data], HITS, orient="col")
            return cutoff.apply(pairs, "query", "place")

        # What a batch's own cutoff drops, that of the whole index would drop too.
        found = [HITS.to_frame(), *in_parallel(hits, self._postings(queries.language))]
        return cutoff.apply(pl.concat(found), "query", "place")

    def _postings(self, language: str) -> Iterator[Postings]:
        segments = [segment for segment in self._segments if segment.language == language]
        with self._reading():
            yield from in_parallel(lambda segment: segment.postings(self.lexicon), segments)

    def _places_of(self, ids: pl.Series) -> pl.DataFrame:
        """``place`` and ``id`` of the documents with these ids, in order of place."""
        with self._reading():
            # Filtering while reading would hash the ids again for each segment.
            stored = _table(self._segments).select("place", "id").collect()
        return stored.filter(pl.col("id").is_in(ids.implode())).sort("place")

    def _write_segment(self, table: pl.DataFrame, tokens: Tokens | None = None) -> Segment:
        segment = Segment.write(self.folder / "segments", table, tokens or tokens_of(table))
        fill_cache = segment.postings if self._searched else segment.batch
        fill_cache(self.lexicon)
        return segment

    def _delete(self, places: pl.Series) -> int:
        """Rewrite the segments that hold these documents, so that their text is really gone."""

        def rewritten(segment: Segment) -> Segment | None:
            rows = np.flatnonzero(~np.isin(segment.places(), places.to_numpy()))
            if len(rows) in (0, segment.size):
                return segment if len(rows) else None
            return self._write_segment(segment.documents().collect()[rows], segment.tokens().take(rows))

        if len(places):
            self._segments = list(filter(None, in_parallel(rewritten, self._segments)))
        return len(places)

    def _join_small_segments(self) -> None:
        runs: list[tuple[list[Segment], int]] = []
        for segment in sorted(self._segments, key=lambda segment: segment.language):
            run, size = [segment], segment.length
            while runs and runs[-1][0][0].language == segment.language:
                if runs[-1][1] > min(JOINED_GROWTH * size, SMALL_SEGMENT - size):
                    break
                earlier, length = runs.pop()
                run, size = earlier + run, length + size
            runs.append((run, size))
        self._segments = list(in_parallel(self._join, [run for run, _ in runs]))

    def _join(self, run: list[Segment]) -> Segment:
        if len(run) == 1:
            return run[0]
        return self._write_segment(_table(run).collect(), Tokens.concatenate([each.tokens() for each in run]))

    def _create(self, allowed: bool) -> None:
        if not allowed:
            raise UserError(f"{self.folder}: no index here; make one with 'kbclassify index add'")
        if self.folder.exists() and (self.folder.is_file() or any(self.folder.glob("[!.]*"))):
            raise UserError(f"{self.folder}: holds other files; name a new or empty folder for the index")
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            if not (self.folder / MANIFEST).exists():
                self._segments, self._next_place = [], 0
                self._write_manifest()

    def _read_manifest(self) -> None:
        path = self.folder / MANIFEST
        try:
            manifest = orjson.loads(path.read_bytes())
            if manifest["format"] > FORMAT:
                raise UserError(f"{self.folder}: made by a newer kbclassify; upgrade to open it")
            self._next_place = manifest["next_place"]
            self._segments = [
                Segment(self.folder / "segments" / name, language, size)
                for name, language, size in manifest["segments"]
            ]
        except (ValueError, KeyError, TypeError):
            raise UserError(
                f"{path}: damaged; restore it, or index the documents into a new folder"
            ) from None

    def _write_manifest(self) -> None:
        segments = [(segment.folder.name, segment.language, segment.size) for segment in self._segments]
        manifest = {"format": FORMAT, "next_place": self._next_place, "segments": segments}
        with replacing(self.folder / MANIFEST) as draft:
            draft.write_bytes(orjson.dumps(manifest))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """One writer at a time, starting from the latest state. Nothing counts unless the block completes."""
        with FileLock(self.folder / ".lock"):
            self._read_manifest()
            try:
                yield
                self._join_small_segments()
                self._write_manifest()
            finally:
                self._read_manifest()
                in_use = {self.cache, *(segment.folder for segment in self._segments)}
                for unused in {*self.folder.glob("segments/*"), *self.folder.glob("cache/*")} - in_use:
                    shutil.rmtree(unused, ignore_errors=True)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError as error:
            problem = "changed by another program while being read, or damaged"
            raise UserError(f"{self.folder}: {problem}; run the command again") from error


def _table(segments: list[Segment]) -> pl.LazyFrame:
    return pl.concat([SCHEMA.to_frame().lazy(), *(segment.documents() for segment in segments)])
