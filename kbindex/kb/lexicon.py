"""The knowledge base as arrays, each loaded on first use: what a classification reads."""

import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from kbindex.kb.layout import (
    CACHES,
    STARTER_LANGUAGES,
    STORE,
    clear_old_caches,
    current_fingerprint,
    kb_folder,
    lease,
)
from kbindex.storage import load_array, replacing
from kbindex.text.lemmas import unpacking_meanwhile
from kbindex.vocabulary import Vocabulary


class Lexicon:
    """An unchanging snapshot of the knowledge base, safe to share between threads. See `load_lexicon`."""

    fingerprint: str
    """Depends only on what the sources hold."""
    cache: Path
    """The folder of the arrays. It stays while this object lives; derived arrays may go in subfolders."""

    def __init__(self, cache: Path) -> None:
        self.fingerprint, self.cache = cache.name, cache
        weakref.finalize(self, lease(cache).close)
        self._arrays: dict[tuple[str, str], Any] = {}

    @cached_property
    def languages(self) -> tuple[str, ...]:
        return tuple(self._array("graph", "languages").strings)

    @property
    def sources(self) -> tuple[str, ...]:
        """The names of the sources; where they name a synset differently, the earlier wins."""
        return tuple(self._array("graph", "sources")["name"])

    @property
    def synsets(self) -> Vocabulary:
        """Interlingual ids, else the source's own. A synset's number here is its place in every array."""
        return cast(Vocabulary, self._array("graph", "synsets"))

    @property
    def pos(self) -> NDArray[np.uint8]:
        """For each synset, the ``ord`` of n, v, a or r."""
        return np.asarray(self._array("graph", "pos"))

    @property
    def named(self) -> NDArray[np.bool_]:
        """For each synset, whether a source marks it as a named entity."""
        return np.asarray(self._array("graph", "named"))

    @property
    def aliases(self) -> pl.DataFrame:
        """Columns `alias` and `synset` (sorted): sources' own ids for synsets, such as BabelNet's."""
        return cast(pl.DataFrame, self._array("graph", "aliases"))

    @cached_property
    def relations(self) -> pl.DataFrame:
        """Columns `source` (sorted), `target` and `type` (WN-LMF's names), each edge once."""
        relations = cast(pl.DataFrame, self._array("graph", "relations"))
        return relations.cast({"type": pl.String})

    def lemmas(self, language: str) -> Vocabulary:
        """The folded lemmas, multiwords included; none for a language that the knowledge base lacks."""
        return cast(Vocabulary, self._of_language(language, "lemmas"))

    def senses(self, language: str) -> sparse.csr_array:
        """Lemmas × synsets, float32: tag count + 1/rank, so a row's maximum is its most frequent sense.

        A sense without a rank follows its lemma's ranked senses, or has rank 1 if there are none.
        """
        return self._of_language(language, "senses")

    def names(self, language: str) -> pl.DataFrame:
        """Columns `synset` (sorted) and `name`: the synset's first lemma, as spelt."""
        return cast(pl.DataFrame, self._of_language(language, "names"))

    def spellings(self, language: str) -> pl.DataFrame:
        """Columns `synset` (sorted), `lemma` (as spelt) and `source` (a place in `sources`)."""
        return cast(pl.DataFrame, self._of_language(language, "spellings"))

    def glosses(self, language: str) -> pl.DataFrame:
        """Columns `synset` (sorted) and `gloss`: one definition, a full one if any source has it."""
        return cast(pl.DataFrame, self._of_language(language, "glosses"))

    def unload(self) -> None:
        """Free the memory of the arrays read so far. They are read again when needed."""
        self._arrays = {}
        vars(self).pop("relations", None)

    def _of_language(self, language: str, name: str) -> Any:
        return self._array(f"language-{language}" if language in self.languages else "no-language", name)

    def _array(self, part: str, name: str) -> Any:
        arrays = self._arrays
        if (part, name) not in arrays:  # two threads may both load it; setdefault gives them the same
            arrays.setdefault((part, name), load_array(next((self.cache / part).glob(f"{name}.*"))))
        return arrays[part, name]


def load_lexicon(folder: Path | None = None) -> Lexicon:
    """The current state of the knowledge base in `folder` (default: ``kb`` in the home folder).

    The first call unpacks the starter, and the first call after a change builds the arrays.
    """
    is_home, folder = folder is None, kb_folder(folder)
    if fingerprint := current_fingerprint(folder):
        lexicon = Lexicon(folder / CACHES / fingerprint)
        if lexicon.cache.exists():
            return lexicon
    is_first_run = is_home and not (folder / STORE).exists()
    with unpacking_meanwhile(STARTER_LANGUAGES) if is_first_run else nullcontext():
        return _build(folder)


def _build(folder: Path) -> Lexicon:
    from kbindex.kb.arrays import build_arrays
    from kbindex.kb.importing import open_store

    with open_store(folder) as store:
        lexicon = Lexicon(folder / CACHES / store.fingerprint())
        with _only_builder(folder / CACHES):
            if not lexicon.cache.exists():
                with replacing(lexicon.cache) as draft:
                    build_arrays(store, draft)
    clear_old_caches(folder)
    return lexicon


@contextmanager
def _only_builder(caches: Path) -> Iterator[None]:
    from kbindex.kb.store import waiting_lock

    with waiting_lock(caches / "build.lock", "indexing the knowledge base"):
        for draft in caches.glob(".draft-*"):  # of a process that was killed
            shutil.rmtree(draft)
        yield
