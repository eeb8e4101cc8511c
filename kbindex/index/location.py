"""Open an index by its location."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kbindex.index.embedded import EmbeddedIndex
from kbindex.index.interface import Index
from kbindex.kb.lexicon import Lexicon, load_lexicon


def open_index(location: str | Path, *, create: bool = False, lexicon: Lexicon | None = None) -> Index:
    """The index in a local folder, which is made if `create` allows it."""
    return EmbeddedIndex(Path(location), lexicon or load_lexicon(), create)


@contextmanager
def temporary_index(lexicon: Lexicon | None = None) -> Iterator[Index]:
    """An empty embedded index that is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="kbclassify-", ignore_cleanup_errors=True) as folder:
        yield open_index(folder, create=True, lexicon=lexicon)
