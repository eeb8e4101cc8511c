"""Places for new documents, from a counter on the server, so that several machines can add at once."""

import numpy as np

from kbindex.arrays import Ints
from kbindex.index.elastic.client import Client, Setback
from kbindex.index.elastic.ownership import Layout, mappings

COUNTERS = "kbclassify-places"
"""The index with one counter for each index of documents."""
LAYOUT = Layout("places", 1, {"next": {"type": "long"}})


class Places:
    """Turns the numbers 0, 1, 2, ... of one writer's documents into rising places that no other gets."""

    def __init__(self, client: Client, identity: str, lowest: int) -> None:
        address = client.address.beside(COUNTERS)
        if not mappings(client, address):
            LAYOUT.create(client, address, shards=1)
        if not all(LAYOUT.identity(address, mapping) for mapping in mappings(client, address).values()):
            raise client.error(f"{COUNTERS!r} was not made by kbclassify, which needs that name; rename it")
        self._client, self._path, self._lowest = client, f"{address.path}/_doc/{identity}", lowest
        self._starts: list[int] = []
        self._shifts: list[int] = []
        self.count = 0
        """How many numbers have a place."""

    @property
    def first(self) -> int:
        return self._shifts[0] if self._shifts else self._lowest

    def of(self, numbers: Ints) -> Ints:
        if (needed := int(numbers.max()) + 1 - self.count) > 0:
            self._shifts.append(self._client.persist(lambda: self._reserve(needed)) - self.count)
            self._starts.append(self.count)
            self.count += needed
        places: Ints = numbers + np.array(self._shifts)[np.searchsorted(self._starts, numbers, "right") - 1]
        return places

    def _reserve(self, count: int) -> int:
        status, counter = self._client.send("GET", self._path, expect=[404])
        if status == 404:
            first, unchanged = self._lowest, "op_type=create"
        else:
            first = max(self._lowest, counter["_source"]["next"])
            unchanged = f"if_seq_no={counter['_seq_no']}&if_primary_term={counter['_primary_term']}"
        reply = self._client.send("PUT", f"{self._path}?{unchanged}", {"next": first + count}, expect=[409])
        if reply.status == 409:
            raise Setback("other programs keep taking the next places")
        return first
