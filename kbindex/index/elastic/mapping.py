"""How a document is stored on the server."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from kbindex.arrays import Floats, best_columns
from kbindex.index.batch import batch_of
from kbindex.index.elastic.bulk import Item, item, key_of
from kbindex.index.elastic.ownership import Layout
from kbindex.index.elastic.packing import pack
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import sense_priors, synset_ids
from kbindex.text import analysis

_KEPT_ONLY = {"type": "keyword", "index": False, "doc_values": False}

DOCUMENTS = Layout(
    "documents",
    1,
    {
        "place": {"type": "long"},
        "id": {"type": "keyword"},
        "language": {"type": "keyword"},
        "title": {"type": "text"},
        "text": {"type": "text"},
        "metadata": _KEPT_ONLY,
        "problem": _KEPT_ONLY,
        "characters": {"type": "long"},
        "packed": {"type": "binary"},
        "analysis": {"type": "keyword"},
        "vector": {"type": "rank_features"},
        "terms": {"type": "keyword"},
        "synsets": {"type": "keyword"},
    },
    # A copy made with _reindex lacks these. As that includes ``analysis``, it is analysed again.
    unkept=("analysis", "vector", "terms", "synsets"),
)

LONGEST_NAME = 200
"""Bytes. Servers refuse a document with an immense term, such as an attachment in Base64."""


def analysis_key(lexicon: Lexicon) -> str:
    """What a document's terms depend on, besides its text."""
    return f"{analysis.VERSION}-{lexicon.fingerprint}"


def feature_names(terms: pl.Series) -> pl.Series:
    """Terms as the server knows them. A dot would be read as a path."""
    names = terms.str.replace_many(["%", "."], ["%25", "%2E"])
    long = (names.str.len_bytes() > LONGEST_NAME).arg_true()
    return names.scatter(long, [f"%%{key_of(name)}" for name in names.gather(long)]) if len(long) else names


def items_of(table: pl.DataFrame, lexicon: Lexicon) -> Iterator[Item]:
    """Analyse one of `tables`, and give the write for each document."""
    batch = batch_of(table, lexicon)
    vectors, terms = batch.terms.vectors(), batch.terms.vocabulary.strings
    names, weights = feature_names(terms).to_numpy(), _as_stored(vectors.data)
    synsets = synset_ids(lexicon, best_columns(sense_priors(lexicon, batch.language, terms))).to_numpy()
    for row, (document, packed) in enumerate(
        zip(table.iter_rows(named=True), pack(batch.terms), strict=True)
    ):
        entries = slice(*vectors.indptr[row : row + 2])
        columns = vectors.indices[entries]
        own = names[columns].tolist()
        derived = {
            "characters": len(document["title"]) + len(document["text"]) + len(document["metadata"]),
            "packed": packed,
            "analysis": analysis_key(lexicon),
            "vector": dict(zip(own, weights[entries].tolist(), strict=True)),
            "terms": own,
            "synsets": list(filter(None, set(synsets[columns]))),
        }
        # With the place as its version, an id's last document wins in whatever order the requests arrive.
        # The gaps leave room for the server, which counts up when it copies, updates or deletes.
        version = (document["place"] + 1) << 16
        action = {"_id": key_of(document["id"]), "version": version, "version_type": "external_gte"}
        yield item(document["id"], {"index": action}, document | derived)


def _as_stored(weights: Floats) -> Floats:
    """The server cuts a weight down to 9 significant bits. Adding half a step makes that a rounding."""
    raised = (weights.astype(np.float32).view(np.uint32) + (1 << 14)).view(np.float32)
    return raised.astype(np.float64).round(7)
