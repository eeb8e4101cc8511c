"""Reading the documents that were on the server at one moment. If they change, that is an error."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from kbindex.arrays import Ints
from kbindex.errors import UserError
from kbindex.index.batch import BATCH_CHARACTERS, BATCH_DOCUMENTS, SCHEMA
from kbindex.index.elastic.client import Client
from kbindex.index.elastic.ranking import PAGE

Query = Mapping[str, Any]

LISTING = pl.Schema(
    {"place": pl.Int64(), "id": pl.String(), "language": pl.String(), "characters": pl.Int64()}
)
_MOST_LANGUAGES = 10_000


class Snapshot:
    """Documents added later stay out of sight, because their places are higher."""

    def __init__(self, client: Client) -> None:
        self._client = client
        found = self.aggregate(
            {"match_all": {}},
            languages={"terms": {"field": "language", "size": _MOST_LANGUAGES}},
            places={"stats": {"field": "place"}},
        )
        self.sizes = dict(sorted((each["key"], each["doc_count"]) for each in found["languages"]["buckets"]))
        self.end = int(found["places"]["max"]) + 1 if self.sizes else 0
        self.state = (*self.sizes.items(), self.end, found["places"]["sum"])
        """Differs after every change, as no place is used twice."""

    def scope(self, *conditions: Query, **values: str) -> Query:
        """The snapshot's documents that meet the conditions and have these values."""
        terms = ({"term": {field: value}} for field, value in values.items())
        return {"bool": {"filter": [{"range": {"place": {"lt": self.end}}}, *conditions, *terms]}}

    def aggregate(self, query: Query, **aggregations: Query) -> Any:
        return self._search({"query": query, "size": 0, "aggs": aggregations})["aggregations"]

    def count(self, query: Query) -> int:
        return int(
            self._search({"query": query, "size": 0, "track_total_hits": True})["hits"]["total"]["value"]
        )

    def listing(self, places: Ints | None = None) -> pl.DataFrame:
        """The columns of `LISTING` for all documents, or those at `places`, in order of place."""
        if places is None:
            return self._whole_listing
        wanted = np.unique(places)
        parts = (wanted[first : first + PAGE].tolist() for first in range(0, len(wanted), PAGE))
        found = (self.list_matching({"terms": {"place": part}}) for part in parts)
        return pl.concat([LISTING.to_frame(), *found])

    def list_matching(self, *conditions: Query) -> pl.DataFrame:
        body: dict[str, Any] = {
            "query": self.scope(*conditions),
            "sort": ["place"],
            "size": PAGE,
            "stored_fields": "_none_",
            "docvalue_fields": LISTING.names(),
        }
        pages = []
        while True:
            hits = self._search(body)["hits"]["hits"]
            columns = {name: [hit["fields"][name][0] for hit in hits] for name in LISTING}
            pages.append(pl.DataFrame(columns, LISTING))
            if len(hits) < PAGE:
                return pl.concat(pages)
            body["search_after"] = hits[-1]["sort"]

    def table(self, places: Sequence[int], schema: pl.Schema = SCHEMA, **values: str) -> pl.DataFrame:
        """Stored fields of one of `groups`, whose documents must all still be there and have `values`."""
        query = self.scope({"terms": {"place": places}}, **values)
        body = {"query": query, "sort": ["place"], "size": len(places), "_source": schema.names()}
        sources = [hit["_source"] for hit in self._search(body)["hits"]["hits"]]
        if len(sources) != len(places):
            raise self.changed()
        return pl.DataFrame({name: [source.get(name) for source in sources] for name in schema}, schema)

    def changed(self) -> UserError:
        return self._client.error("changed by another program while being read; run the command again")

    @cached_property
    def _whole_listing(self) -> pl.DataFrame:
        listing = self.list_matching()
        if len(listing) != sum(self.sizes.values()):
            raise self.changed()
        return listing

    def _search(self, body: Query) -> Any:
        return self._client.search(self._client.address.path, {"track_total_hits": False, **body})


def groups(listing: pl.DataFrame) -> Iterator[list[int]]:
    """A listing's places in runs of a batch's size, which also bounds each answer of the server."""
    places, ends = listing["place"].to_numpy(), listing["characters"].cum_sum().to_numpy()
    first = 0
    while first < len(places):
        full = np.searchsorted(ends, BATCH_CHARACTERS + (ends[first - 1] if first else 0)) + 1
        last = min(int(full), first + BATCH_DOCUMENTS, first + PAGE)
        yield places[first:last].tolist()
        first = last
