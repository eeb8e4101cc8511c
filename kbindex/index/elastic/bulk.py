"""Bulk writes, in which each item may fail on its own."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

from kbindex.corpus.reports import counted
from kbindex.index.elastic.client import NDJSON, Client, reason

logger = logging.getLogger(__name__)

REQUEST_BYTES = 4_000_000
"""Larger requests are no faster, and a small node refuses them sooner."""
ITEM_BYTES = 95_000_000
"""Servers drop a request of over 100 MB without saying why."""


class Item(NamedTuple):
    """One write. Sending it twice must do no harm."""

    document: str
    """The id by which to report it."""
    lines: bytes


@dataclass
class Outcome:
    results: Counter[str] = field(default_factory=Counter)
    """How many items were ``created``, ``updated``, ``deleted``, ``not_found`` or ``superseded``."""
    rejected: list[str] = field(default_factory=list)

    def include(self, other: "Outcome") -> None:
        self.results += other.results
        self.rejected += other.rejected

    def check(self, client: Client, consequence: str) -> None:
        if self.rejected:
            rejected = counted(list(dict.fromkeys(self.rejected)), "document")
            raise client.error(f"the server rejected {rejected}; {consequence}")


def key_of(id_: str) -> str:
    """The server's id for ours, which may be longer than it allows."""
    return hashlib.blake2b(id_.encode(), digest_size=16).hexdigest()


def item(document: str, *lines: Mapping[str, Any]) -> Item:
    """An action, and then its source if it has one."""
    return Item(document, b"".join(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE) for line in lines))


def write(client: Client, path: str, items: Iterable[Item]) -> Outcome:
    """Send items to the index at `path`. Each one that the server rejects is logged with the reason."""
    outcome = Outcome()
    for request in _requests(items):
        _send(client, path, request, outcome)
    return outcome


def _requests(items: Iterable[Item]) -> Iterator[list[Item]]:
    request: list[Item] = []
    size = 0
    for each in items:
        if request and size + len(each.lines) > REQUEST_BYTES:
            yield request
            request, size = [], 0
        request.append(each)
        size += len(each.lines)
    if request:
        yield request


def _send(client: Client, path: str, pending: list[Item], outcome: Outcome) -> None:
    def reject(each: Item, why: str) -> None:
        logger.warning("%s", client.error(f"rejected {each.document[:200]!r}: {why}"))
        outcome.rejected.append(each.document)

    def attempt() -> bool:
        """False if the request is too large."""
        body = b"".join(each.lines for each in pending)
        if len(body) > ITEM_BYTES:
            return False
        target = f"{path}/_bulk?filter_path=items.*.status,items.*.result,items.*.error"
        reply = client.send("POST", target, body, expect=[413], headers={"content-type": NDJSON})
        if reply.status == 413:
            return False
        failed = []
        for each, answer in zip(pending, reply.body["items"], strict=True):
            (result,) = answer.values()
            if "error" not in result:
                outcome.results[result["result"]] += 1
            elif result["status"] == 409:
                outcome.results["superseded"] += 1
            elif result["status"] == 400:
                reject(each, reason(result))
            else:
                failed.append((each, result))
        pending[:] = [each for each, _ in failed]
        for _, result in failed:
            client.check(result["status"], result)
        return True

    if client.persist(attempt):
        return
    if len(pending) == 1:
        reject(pending[0], "it is larger than the server accepts")
    else:  # a proxy may have a lower limit than the server
        middle = len(pending) // 2
        _send(client, path, pending[:middle], outcome)
        _send(client, path, pending[middle:], outcome)
