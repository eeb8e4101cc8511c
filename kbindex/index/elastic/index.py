"""The index on a server."""

import hashlib
import logging
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from kbindex.arrays import Ints
from kbindex.corpus.document import Document
from kbindex.errors import NotOurs
from kbindex.home import home
from kbindex.index.batch import SCHEMA, Batch, documents_of, tables
from kbindex.index.cutoff import Cutoff
from kbindex.index.elastic import bulk
from kbindex.index.elastic.address import Address, check_name
from kbindex.index.elastic.client import Client
from kbindex.index.elastic.mapping import DOCUMENTS, analysis_key, feature_names, items_of
from kbindex.index.elastic.ownership import mappings
from kbindex.index.elastic.packing import unpack
from kbindex.index.elastic.places import Places
from kbindex.index.elastic.ranking import rank
from kbindex.index.elastic.snapshot import Query, Snapshot, groups
from kbindex.index.interface import Added, Queries
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import in_parallel
from kbindex.progress import track
from kbindex.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

SHARDS = 3
TERMS_PER_REQUEST = 50_000
"""Servers allow 65,535 buckets in an answer."""

_WITHOUT_TEXT = pl.Schema({name: type_ for name, type_ in SCHEMA.items() if name not in ("text", "metadata")})
_WITH_TERMS = pl.Schema({**_WITHOUT_TEXT, "packed": pl.String()})


class ElasticIndex:
    """An `Index` on Elasticsearch or OpenSearch. It reads the documents that it last opened or wrote.

    Each document is written whole or not at all. An interrupted `add` keeps those that arrived, and running
    it again replaces them.
    """

    _snapshot: Snapshot
    _has_fresh_terms: bool

    def __init__(self, address: Address, lexicon: Lexicon, create: bool = False, shards: int | None = None):
        self.address = address
        self.lexicon = lexicon
        self._client = Client(address)
        self._analysis = analysis_key(lexicon)
        self._identity = self._open(create, shards)
        self._look()

    @property
    def cache(self) -> Path:
        state = repr((self._snapshot.state, self._analysis))
        return self._caches / hashlib.sha256(state.encode()).hexdigest()[:16]

    def add(self, documents: Iterable[Document]) -> Added:
        self._look()
        places = Places(self._client, self._identity, self._snapshot.end)
        read = tables(track(documents, "Indexing", "documents"))
        outcome = self._store(
            table.with_columns(place=places.of(table["place"].to_numpy())) for table in read
        )
        outcome.check(self._client, "the others are stored; correct these and add them again")
        return Added(places.count, places.count - outcome.results["created"], places.first)

    def remove(self, ids: Collection[str]) -> int:
        deletions = (bulk.item(id_, {"delete": {"_id": bulk.key_of(id_)}}) for id_ in set(ids))
        outcome = bulk.write(self._client, self.address.path, deletions)
        self._show_changes()
        outcome.check(self._client, "the others are removed")
        return outcome.results["deleted"]

    def status(self) -> Mapping[str, int]:
        return self._snapshot.sizes

    def ids(self) -> pl.DataFrame:
        return self._snapshot.listing().select("place", "id", "language")

    def documents(self, places: Ints) -> list[Document]:
        found = map(self._snapshot.table, groups(self._snapshot.listing(places)))
        return [document for table in found for document in documents_of(table)]

    def batches(self, language: str, places: Ints | None = None) -> Iterator[Batch]:
        self._refresh_terms()
        return in_parallel(self._batch, groups(self._snapshot.listing(places).filter(language=language)))

    def frequencies(self, language: str, terms: Vocabulary) -> Ints:
        scope, names = self._scope(language), feature_names(terms.strings).to_list()
        counts: dict[str, int] = {}
        for first in range(0, len(names), TERMS_PER_REQUEST):
            some = names[first : first + TERMS_PER_REQUEST]
            # With room for every term asked about, the counts are exact on any number of shards.
            wanted = {"field": "terms", "include": some, "size": len(some), "shard_size": len(some)}
            buckets = self._snapshot.aggregate(scope, found={"terms": wanted})["found"]["buckets"]
            counts |= {bucket["key"]: bucket["doc_count"] for bucket in buckets}
        self._check_unchanged(language)
        return np.array([counts.get(name, 0) for name in names], np.int64)

    def search(self, queries: Queries, cutoff: Cutoff) -> pl.DataFrame:
        hits = rank(self._client, self._scope(queries.language), queries, cutoff)
        self._check_unchanged(queries.language)
        return hits

    def _batch(self, places: list[int]) -> Batch:
        snapshot = self._snapshot
        stored = snapshot.table(places, _WITH_TERMS, analysis=self._analysis)
        brief = stored.drop("packed")

        def scan(columns: list[str] | None, condition: pl.Expr | None, *_: object) -> Iterator[pl.DataFrame]:
            """The text is fetched only if it is asked for."""
            table = brief if set(columns or SCHEMA) <= set(_WITHOUT_TEXT) else snapshot.table(places)
            yield (table if condition is None else table.filter(condition)).select(columns or SCHEMA.names())

        documents = register_io_source(scan, schema=SCHEMA)
        return Batch(brief["language"][0], documents, unpack(stored["packed"].to_list()))

    def _scope(self, language: str) -> Query:
        """A language's documents, with terms from our knowledge base and no other."""
        self._refresh_terms()
        return self._snapshot.scope(language=language, analysis=self._analysis)

    def _check_unchanged(self, language: str) -> None:
        if self._snapshot.count(self._scope(language)) != self.status().get(language, 0):
            raise self._snapshot.changed()

    def _refresh_terms(self) -> None:
        """Analyse again the documents stored under another knowledge base. They keep their places."""
        if self._has_fresh_terms:
            return
        stale = self._snapshot.list_matching({"bool": {"must_not": {"term": {"analysis": self._analysis}}}})
        if len(stale):
            news = f"{len(stale):,} documents were indexed with another knowledge base; analysing them again"
            logger.warning("%s: %s", self.address, news)
            runs = [run for part in stale.partition_by("language") for run in groups(part)]
            outcome = self._store(map(self._snapshot.table, track(runs, "Analysing again", "batches")))
            outcome.check(self._client, "remove them, or add them again")
        self._has_fresh_terms = True

    def _store(self, read: Iterable[pl.DataFrame]) -> bulk.Outcome:
        def write(table: pl.DataFrame) -> bulk.Outcome:
            return bulk.write(self._client, self.address.path, items_of(table, self.lexicon))

        outcome = bulk.Outcome()
        for part in in_parallel(write, read):
            outcome.include(part)
        self._show_changes()
        return outcome

    def _show_changes(self) -> None:
        self._client.refresh(self.address.path)
        self._look()
        for unused in set(self._caches.glob("*")) - {self.cache}:
            shutil.rmtree(unused, ignore_errors=True)

    def _look(self) -> None:
        self._snapshot = Snapshot(self._client)
        self._has_fresh_terms = False

    @property
    def _caches(self) -> Path:
        return home() / "servers" / bulk.key_of(self._identity)

    def _open(self, create: bool, shards: int | None) -> str:
        found = mappings(self._client, self.address)
        if not found and create:
            DOCUMENTS.create(self._client, self.address, shards or SHARDS)
            found = mappings(self._client, self.address)
        elif not found:
            raise self._client.error("no index here; make one with 'kbclassify index add'")
        elif shards:
            logger.warning("%s: exists already, and keeps its number of shards", self.address)
        identity = DOCUMENTS.identity(self.address, *found.values()) if len(found) == 1 else None
        if identity is None:
            remedy = "add to an index of another name" if create else "copy it into one with 'index add'"
            raise NotOurs(f"{self.address}: not an index of documents that kbclassify made; {remedy}")
        check_name(self.address.name)
        return identity
