"""Open an index by its location."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from kbindex.corpus.records import Columns
from kbindex.errors import NotOurs, UserError
from kbindex.index.elastic.address import Address, is_address
from kbindex.index.embedded import EmbeddedIndex
from kbindex.index.interface import Index
from kbindex.kb.lexicon import Lexicon, load_lexicon


def open_index(
    location: str | Path, *, create: bool = False, lexicon: Lexicon | None = None, shards: int | None = None
) -> Index:
    """The index in a local folder, or at ``http(s)://host:port/name`` on Elasticsearch or OpenSearch.

    It is made if `create` allows it; on a server with this many `shards`, by default three.
    """
    if is_address(location):
        from kbindex.index.elastic.index import ElasticIndex

        return ElasticIndex(Address.of_index(location), lexicon or load_lexicon(), create, shards)
    if shards:
        raise UserError(f"{location}: only an index on a server has shards; leave out --shards")
    return EmbeddedIndex(Path(location), lexicon or load_lexicon(), create)


@contextmanager
def temporary_index(lexicon: Lexicon | None = None) -> Iterator[Index]:
    """An empty embedded index that is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="kbclassify-", ignore_cleanup_errors=True) as folder:
        yield EmbeddedIndex(Path(folder), lexicon or load_lexicon(), create=True, searched=False)


@contextmanager
def working_index(
    location: str | Path | None, columns: Columns | None = None, *, create: bool = False
) -> Iterator[Index]:
    """The index at `location`, or without one a `temporary_index`.

    An index of the user's own on a server will do, if `columns` names its text fields and nothing is to be
    added (`create`). Its documents are then read into a temporary index, and it is never changed.
    """
    corpus = None
    try:
        kept = open_index(location, create=create) if location else None
    except NotOurs:
        if create or not location:
            raise
        from kbindex.index.elastic.foreign import read_server_documents

        kept, corpus = None, read_server_documents(location, columns or Columns())
    with nullcontext(kept) if kept else temporary_index() as index:
        if corpus:
            index.add(corpus)
        yield index
    if corpus:
        corpus.check()
