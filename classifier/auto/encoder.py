"""A sentence encoder, with its vectors cached."""

import hashlib
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import polars as pl

from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import Floats, matrix
from kbindex.errors import UserError
from kbindex.home import home
from kbindex.index.batch import Batch
from kbindex.progress import track

OPENING = 2000
"""Characters given to the encoder, which reads only its first few hundred tokens anyway."""
EXPANSION_TERMS = 6
"""More would drown the name."""
TEXTS_AT_ONCE = 256
"""Vectors are stored after this many, so an interrupted run loses little."""

_ONE_AT_A_TIME = Lock()
"""A model uses every core by itself, and its tokeniser is not safe to share between threads."""


@dataclass(frozen=True)
class Encoder:
    name: str
    """A sentence-transformers model: its Hugging Face name, or a folder."""

    def encode_documents(self, batch: Batch) -> Floats:
        """Documents × dimensions; zeros for one without words."""
        openings = (pl.col("title") + "\n" + pl.col("text").str.head(OPENING)).str.strip_chars()
        vectors = self.encode(batch.documents.select(openings).collect().to_series().to_list())
        vectors[np.diff(batch.terms.bounds) == 0] = 0
        return vectors

    def encode_classes(self, taxonomy: Taxonomy, texts: pl.DataFrame, terms: list[tuple[str, ...]]) -> Floats:
        """Classes × dimensions, of unit length: the mean over each kind of text that describes a class.

        A bare name is ambiguous to an encoder too, so one kind is the name followed by its best `terms`.
        """
        expanded = [
            (column, "expansion", f"{class_.name()}: {', '.join(best[:EXPANSION_TERMS])}")
            for column, (class_, best) in enumerate(zip(taxonomy.classes, terms, strict=True))
        ]
        own = texts.filter(pl.col("kind") != "relative").drop("language")
        own = pl.concat([own, pl.DataFrame(expanded, own.schema, orient="row")])
        shares = own.select(1 / pl.len().over("class", "kind")).to_series()
        weights = matrix(own["class"], np.arange(len(own)), (len(taxonomy), len(own)), shares)
        means = weights @ self.encode(own["text"].to_list())
        return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True))

    def encode(self, texts: list[str]) -> Floats:
        """Texts × dimensions, in rows of unit length. The model is loaded only if some text is new."""
        keyed = [(hashlib.blake2b(text[:OPENING].encode(), digest_size=16).digest(), text) for text in texts]
        with closing(sqlite3.connect(self._cache_file(), timeout=600)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
            query = "SELECT text, vector FROM vectors WHERE text = ?"
            known = dict(row for key, _ in keyed for row in store.execute(query, (key,)))
            new = {key: text[:OPENING] for key, text in keyed if key not in known}
            keys = sorted(new, key=lambda key: len(new[key]))  # texts of one length need no padding
            for first in track(range(0, len(keys), TEXTS_AT_ONCE), "Encoding", "batches"):
                some = keys[first : first + TEXTS_AT_ONCE]
                with _ONE_AT_A_TIME:
                    vectors = _model(self.name).encode([new[key] for key in some], normalize_embeddings=True)
                rows = [(key, row.astype("<f4").tobytes()) for key, row in zip(some, vectors, strict=True)]
                with store:
                    store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
                known.update(rows)
        return np.array([np.frombuffer(known[key], "<f4") for key, _ in keyed])

    def _cache_file(self) -> Path:
        # A folder's model may be trained again in place; its files' sizes and dates then change.
        files = sorted(file for file in Path(self.name).rglob("*") if file.is_file())
        identity = [
            self.name,
            *((str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files),
        ]
        folder = home() / "cache" / "encoders"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{hashlib.sha256(repr(identity).encode()).hexdigest()[:16]}.sqlite"


@cache
def _model(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar
    except ImportError:
        raise UserError(
            "--encoder needs the 'encoder' extra; install it with pip install '.[encoder]'"
        ) from None
    disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]
    try:
        return SentenceTransformer(name)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise UserError(
            f"{name}: cannot load this encoder ({cause}); give a model's name or folder"
        ) from error
