"""What the method learns from a corpus before it sees any class."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.encoder import Encoder
from classifier.auto.neighbourhood import Anchors
from classifier.auto.space import Space, join_vectors
from classifier.auto.weighting import Bag, Frequencies, Glossary, bag_of, weighted_counts
from classifier.labels import Labels
from kbindex.arrays import Floats, Ints
from kbindex.corpus.document import Document
from kbindex.index.batch import batch_of, tables
from kbindex.index.interface import Index, all_batches, shuffled
from kbindex.parallel import in_parallel
from kbindex.progress import track

ANCHORS = 12_000
"""A corpus of over twice this size is learnt from a seeded sample of it, so that time grows in step with the
corpus and memory hardly at all. Below that, reading a sample and then everything would save nothing."""
LABELLED_ANCHORS = 30_000
"""Labelled documents come first in the sample, up to this many; half of `ANCHORS` is kept for the others."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The anchors. They stand in an order that depends on their ids alone, not on batches or places."""

    bags: list[Bag]
    encoded: list[Floats | None]
    """The encoder's vectors for each bag."""
    order: Ints
    """Each anchor's row among the bags, taken end to end."""
    places: Ints
    frequencies: dict[str, Frequencies]
    space: Space
    encoder_centre: Floats | None
    anchors: Anchors
    scales: Floats
    spellings: sparse.csr_array
    graph: sparse.csr_array


def sample_of(index: Index, labels: Labels, encoder: Encoder | None) -> Sample:
    chosen, lexicon = _choose(index.ids(), labels), index.lexicon
    places = chosen["place"].to_numpy()
    # With no documents, one empty batch gives every array its shape.
    batches = list(track(all_batches(index, places), "Reading", "batches")) or [
        batch_of(next(tables([Document("", "", language="und")])), lexicon)
    ]
    counts = list(in_parallel(weighted_counts, batches))
    frequencies = {
        language: Frequencies.of(
            [
                (batch.terms.vocabulary, own)
                for batch, own in zip(batches, counts, strict=True)
                if batch.language == language
            ]
        )
        for language in dict.fromkeys(batch.language for batch in batches)
    }
    glossaries = {language: Glossary(lexicon, language, seen.terms) for language, seen in frequencies.items()}
    bags = [
        bag_of(batch, own, glossaries[batch.language], frequencies)
        for batch, own in zip(batches, counts, strict=True)
    ]
    stored = np.concatenate([batch.places for batch in batches])
    order = np.argsort(stored)[np.searchsorted(np.sort(stored), places)]

    space, latent = Space.fit(bags, lexicon, order)
    encoded = [encoder.encode_documents(batch) if encoder else None for batch in batches]
    joined = np.concatenate([each for each in encoded if each is not None])[order] if encoder else None
    centre = None if joined is None else joined.sum(axis=0) / (len(joined) + 1)
    vectors, scales = join_vectors(latent, joined, centre)
    anchors = Anchors(chosen["id"], chosen["language"], vectors)
    spellings = sparse.vstack(list(in_parallel(space.spellings, bags)), "csr")[order]
    return Sample(
        bags, encoded, order, places, frequencies, space, centre, anchors, scales, spellings, anchors.graph()
    )


def _choose(documents: pl.DataFrame, labels: Labels) -> pl.DataFrame:
    documents = documents[shuffled(documents["id"])]
    if len(documents) <= 2 * ANCHORS:
        return documents
    is_labelled = documents["id"].is_in(labels.documents()).to_numpy()
    labelled = np.flatnonzero(is_labelled)[:LABELLED_ANCHORS]
    others = np.flatnonzero(~is_labelled)[: max(ANCHORS - len(labelled), ANCHORS // 2)]
    return documents[np.union1d(labelled, others)]
