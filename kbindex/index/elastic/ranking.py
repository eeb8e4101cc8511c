"""Queries on the server: many to a request, and page after page until each ranking is cut or exhausted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson
import polars as pl

from kbindex.arrays import Floats
from kbindex.index.cutoff import Cutoff
from kbindex.index.elastic.client import NDJSON, Client
from kbindex.index.elastic.mapping import feature_names
from kbindex.index.interface import HITS, Queries
from kbindex.parallel import in_parallel

CLAUSES = 1000
"""A query may have 1,024 clauses, its filters included."""
FIRST_PAGE, PAGE = 500, 10_000
"""The first page shows where a fraction of the best score lies. Servers allow none larger than `PAGE`."""
QUERIES_PER_REQUEST, HITS_PER_REQUEST = 64, 100_000

_NEEDED = ",".join(
    f"responses.{part}" for part in ("status", "error", "timed_out", "_shards", "hits.hits.sort")
)


@dataclass
class _Ranking:
    """A query, or one part of a long one, and what has been read of its answer."""

    query: int
    clauses: Mapping[str, Any]
    cutoff: Cutoff
    pages: list[Floats] = field(default_factory=list)
    """Rows of score and place."""
    is_done: bool = False

    @property
    def size(self) -> int:
        """Of the next page."""
        size = FIRST_PAGE if self.cutoff.fraction and not self.pages else PAGE
        return min(size, self.cutoff.count - sum(map(len, self.pages))) if self.cutoff.count else size

    @property
    def floor(self) -> float:
        """A shade low, so that rounding decides nothing here: `Cutoff.apply` has the last word."""
        best = float(self.pages[0][0, 0]) if self.pages else 0.0
        return max(self.cutoff.score, self.cutoff.fraction * best) * (1 - 1e-6)

    def request(self) -> bytes:
        body = {
            "query": self.clauses,
            "size": self.size,
            "sort": [{"_score": "desc"}, {"place": "asc"}],
            "stored_fields": "_none_",
            "track_total_hits": False,
        }
        if self.floor:
            body["min_score"] = self.floor
        if self.pages:
            score, place = self.pages[-1][-1].tolist()
            body["search_after"] = [score, int(place)]
        return b"{}\n" + orjson.dumps(body) + b"\n"

    def read(self, answer: Any) -> None:
        hits, asked = answer.get("hits", {}).get("hits", ()), self.size
        if hits:
            self.pages.append(np.array([hit["sort"] for hit in hits], np.float64))
        self.is_done = len(hits) < asked or not self.size or self.pages[-1][-1, 0] < self.floor


def rank(client: Client, scope: Mapping[str, Any], queries: Queries, cutoff: Cutoff) -> pl.DataFrame:
    """`Index.search` among the documents that the query `scope` matches."""
    rankings = list(_rankings(scope, queries, cutoff))
    while unfinished := [ranking for ranking in rankings if not ranking.is_done]:
        list(in_parallel(lambda some: _turn_pages(client, some), _requests(unfinished)))
    pages = [(ranking.query, page) for ranking in rankings for page in ranking.pages]
    if not pages:
        return HITS.to_frame()
    scores, places = np.concatenate([page for _, page in pages]).T
    numbers = np.repeat([query for query, _ in pages], [len(page) for _, page in pages])
    hits = pl.DataFrame({"query": numbers, "place": places, "score": scores}).cast(HITS)
    if len({ranking.query for ranking in rankings}) < len(rankings):
        hits = hits.group_by("query", "place").agg(pl.col("score").sum())
    return cutoff.apply(hits, "query", "place")


def _rankings(scope: Mapping[str, Any], queries: Queries, cutoff: Cutoff) -> Iterator[_Ranking]:
    """A query with too many terms is asked in parts. Only their sum can be cut, so each is read whole."""
    fields, weights = ("vector." + feature_names(queries.terms.strings)).to_numpy(), queries.weights
    for query in range(weights.shape[0]):
        entries = slice(*weights.indptr[query : query + 2])
        clauses = [
            {"rank_feature": {"field": name, "linear": {}, "boost": weight}}
            for name, weight in zip(
                fields[weights.indices[entries]], weights.data[entries].tolist(), strict=True
            )
        ]
        for first in range(0, len(clauses), CLAUSES):
            part = {"filter": scope, "should": clauses[first : first + CLAUSES], "minimum_should_match": 1}
            yield _Ranking(query, {"bool": part}, cutoff if len(clauses) <= CLAUSES else Cutoff())


def _requests(rankings: Sequence[_Ranking]) -> Iterator[list[_Ranking]]:
    step = min(QUERIES_PER_REQUEST, HITS_PER_REQUEST // max(ranking.size for ranking in rankings))
    return (list(rankings[first : first + step]) for first in range(0, len(rankings), step))


def _turn_pages(client: Client, pending: list[_Ranking]) -> None:
    def attempt() -> None:
        body = b"".join(ranking.request() for ranking in pending)
        target = f"{client.address.path}/_msearch?filter_path={_NEEDED}"
        answers = client.send("POST", target, body, headers={"content-type": NDJSON}).body["responses"]
        for ranking, answer in list(zip(pending, answers, strict=True)):
            ranking.read(client.complete(answer))
            del pending[0]  # another attempt starts at the item that failed

    client.persist(attempt)
