"""Documents in an index of the user's own, which is only ever read."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from kbindex.corpus.collections import Purpose
from kbindex.corpus.document import Document
from kbindex.corpus.reading import Corpus
from kbindex.corpus.records import Columns, Record, stated_language
from kbindex.corpus.tables import as_text
from kbindex.errors import UserError
from kbindex.index.elastic.address import Address
from kbindex.index.elastic.client import Client, Setback
from kbindex.index.elastic.ownership import mappings

PAGE = 200
"""Small, as nothing is known of the documents' length."""
KEEP_ALIVE = "30m"
"""How long the server holds our place while the documents read so far are worked on."""


class ServerCorpus(Corpus):
    """Documents on a server, read afresh each time that it is iterated. See `read_server_documents`."""

    def __init__(self, address: Address, columns: Columns) -> None:
        super().__init__((Path(address.name),), columns)
        self._client = Client(address)
        self._fields = [name for role, names in columns.named.items() if role != "label" for name in names]
        found = mappings(self._client, address)
        if not found:
            raise self._client.error("no index here; check its name")
        types = {name: type_ for mapping in found.values() for name, type_ in _field_types(mapping)}
        texts = ", ".join(sorted(name for name, type_ in types.items() if "text" in type_) or sorted(types))
        if not columns.text:
            raise self._client.error(f"name the fields to classify with --text-column; it has {texts}")
        # A field may be stored without being mapped.
        sample = self._client.search(address.path, {"size": PAGE, "_source": self._fields})["hits"]["hits"]
        for name in self._fields:
            if name not in types and not any(_text(hit, name) for hit in sample):
                raise self._client.error(f"has no field {name!r}; its text is in {texts}")

    def records(self, purpose: Purpose) -> Iterator[Record]:
        return (Record(self._document(hit)) for hit in self._hits())

    def _document(self, hit: Mapping[str, Any]) -> Document:
        columns = self.columns
        id_ = _text(hit, columns.id) or hit["_id"]
        try:
            language = stated_language(_text(hit, columns.language))
        except ValueError as error:
            raise self._client.error(f"document {id_!r}: {error}") from None
        text = "\n\n".join(filter(None, (_text(hit, name) for name in columns.text)))
        problem = None if text else f"it has no text in {', '.join(columns.text)}"
        return Document(id_, text, _text(hit, columns.title), language, problem=problem)

    def _hits(self) -> Iterator[Any]:
        """A scroll is the one way through any index that both servers have. Asking again for a page whose
        answer was lost would skip it, so after a setback we start over and pass what we have seen."""
        seen: set[tuple[str, str]] = set()
        pages = self._scroll()

        def new_hits() -> dict[tuple[str, str], Any]:
            """Only progress is success, or a server that always fails at one page would hold us forever."""
            nonlocal pages
            try:
                for hits in pages:
                    if new := {key: hit for hit in hits if (key := (hit["_index"], hit["_id"])) not in seen}:
                        return new
            except Setback:
                pages = self._scroll()
                raise
            return {}

        while new := self._client.persist(new_hits):
            seen.update(new)
            yield from new.values()

    def _scroll(self) -> Iterator[list[Any]]:
        """One attempt at all pages."""
        client = self._client
        body = {"size": PAGE, "sort": ["_doc"], "_source": self._fields, "track_total_hits": True}
        answer = client.send("POST", f"{client.address.path}/_search?scroll={KEEP_ALIVE}", body).body
        scroll, unread = answer.get("_scroll_id"), answer["hits"]["total"]["value"]
        try:
            while hits := client.complete(answer)["hits"]["hits"]:
                yield hits
                unread -= len(hits)
                body = {"scroll": KEEP_ALIVE, "scroll_id": scroll}
                status, answer = client.send("POST", "/_search/scroll", body, expect=[404])
                if status == 404:
                    raise Setback("the server forgot how far we had read")
                scroll = answer.get("_scroll_id", scroll)
            if unread:
                raise Setback(f"{unread:,} documents never came")
        finally:
            with suppress(Setback, UserError):  # it expires anyway
                client.send("DELETE", "/_search/scroll", {"scroll_id": scroll})


def read_server_documents(url: str | Path, columns: Columns) -> Corpus:
    """The documents of any index, alias or pattern on a server. `columns` names their fields.

    Only ``text`` is required; ids default to ``_id``. A dotted name reaches into objects and lists.
    """
    return ServerCorpus(Address.of_index(url), columns)


def _field_types(mapping: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, field in mapping.get("properties", {}).items():
        if "properties" in field:
            yield from _field_types(field, f"{prefix}{name}.")
        elif field.get("type") != "alias":  # an alias has no value of its own
            yield prefix + name, field.get("type", "object")


def _text(hit: Mapping[str, Any], name: str | None) -> str:
    if name == "_id":
        return str(hit["_id"])
    return "\n\n".join(filter(None, _values(hit.get("_source", {}), name))) if name else ""


def _values(value: Any, path: str) -> Iterator[str]:
    """What lies at a dotted path. Keys may hold dots themselves, and an empty path takes everything."""
    if isinstance(value, list):
        for each in value:
            yield from _values(each, path)
    elif isinstance(value, dict):
        for key, each in value.items():
            if not path or f"{path}.".startswith(f"{key}.") or key.startswith(f"{path}."):
                yield from _values(each, path[len(key) + 1 :])
    elif not path:
        yield as_text(value)
