"""Our indexes carry a mark with their kind and format. No other index is ever written to or deleted."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kbindex.errors import UserError
from kbindex.index.elastic.address import Address, check_name
from kbindex.index.elastic.client import Client, reason

MARK = "kbclassify"


@dataclass(frozen=True)
class Layout:
    """One kind of index."""

    kind: str
    format: int
    properties: Mapping[str, Any]
    unkept: tuple[str, ...] = ()
    """Fields that can be searched but not read back."""

    def identity(self, address: Address, mapping: Mapping[str, Any]) -> str | None:
        """What tells an index of this kind from any other, even of the same name. None for other kinds."""
        mark = mapping.get("_meta", {}).get(MARK)
        if not isinstance(mark, dict) or mark.get("kind") != self.kind:
            return None
        if mark["format"] > self.format:
            raise UserError(f"{address}: made by a newer kbclassify; upgrade to open it")
        return str(mark["identity"])

    def create(self, client: Client, address: Address, shards: int) -> None:
        """Make the index, unless there is one of that name."""
        check_name(address.name)
        mark = {"kind": self.kind, "format": self.format, "identity": uuid.uuid4().hex}
        body = {
            "settings": {"number_of_shards": shards, "auto_expand_replicas": "0-1"},
            "mappings": {
                "_meta": {MARK: mark},
                "_source": {"excludes": self.unkept},
                "dynamic": "strict",
                "properties": self.properties,
            },
        }
        reply = client.request("PUT", address.path, body, expect=[400])
        if reply.status == 400 and not mappings(client, address):
            raise client.error(f"cannot make {address.name!r} ({reason(reply.body)}); choose another name")


def mappings(client: Client, address: Address) -> dict[str, Any]:
    """The mapping of each index that a name, an alias or a pattern stands for."""
    reply = client.request("GET", f"{address.path}/_mapping", expect=[404])
    if reply.status == 404 and "index_not_found" in str(reply.body):
        return {}
    try:
        return {name: index["mappings"] for name, index in reply.body.items()}
    except (AttributeError, KeyError, TypeError):
        raise client.error("does not answer like Elasticsearch; check the host and the port") from None
