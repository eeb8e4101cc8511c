"""Latent topics of a language's documents: the context in which class names are disambiguated."""

import logging

import numpy as np
import polars as pl
from scipy import sparse

from kbindex.arrays import matrix, selector, top_entries, unit_rows
from kbindex.index.interface import Index, Queries, shuffled
from kbindex.progress import track
from kbindex.storage import Arrays, cached_arrays
from kbindex.vocabulary import Vocabulary

TOPICS = 140
"""The paper's number."""
DOCUMENTS_PER_TOPIC = 10
"""A small corpus gets fewer topics, or each would only repeat a document."""
SAMPLE = 2000
OPENING = 500
"""Topics are learnt from the first `OPENING` tokens of `SAMPLE` documents, which bounds the time."""
PASSES = 2
TOPIC_TERMS = 20
"""A topic is its likeliest terms, as many as the paper prints. The long tail would match every gloss."""


def latent_topics(index: Index, language: str, count: int = TOPICS) -> Queries:
    """Topics × terms, in rows of unit length. The same documents always give the same topics."""
    arrays = cached_arrays(index.cache / f"topics-{language}-{count}", lambda: _learn(index, language, count))
    return Queries(language, **arrays)


def _learn(index: Index, language: str, count: int) -> Arrays:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    terms, counts = _sample(index, language)
    if not counts.nnz:
        return {"terms": terms, "weights": matrix([], [], (0, len(terms)))}
    logging.getLogger("gensim").setLevel(logging.ERROR)  # its advice on passes is not for our users
    model = LdaModel(
        num_topics=max(1, min(count, counts.shape[0] // DOCUMENTS_PER_TOPIC)),
        id2word=dict(enumerate(terms.strings)),
        chunksize=500,
        eval_every=None,
        random_state=0,
    )
    corpus = list(Sparse2Corpus(counts, documents_columns=False))
    for _ in track(range(PASSES), f"Learning topics ({language})", "passes"):
        model.update(corpus)
    return {
        "terms": terms,
        "weights": unit_rows(top_entries(sparse.csr_array(model.get_topics()), TOPIC_TERMS)),
    }


def _sample(index: Index, language: str) -> tuple[Vocabulary, sparse.csr_array]:
    """The sampled documents' term counts, in seeded order."""
    ids = index.ids().filter(pl.col("language") == language)
    places = ids["place"].to_numpy()[shuffled(ids["id"])[:SAMPLE]]
    parts = []
    for batch in index.batches(language, places):
        terms = batch.terms
        is_opening = terms.starts - terms.tokens.bounds[terms.rows] < OPENING
        parts.append((terms.vocabulary.strings, terms.counts(is_opening)))
    vocabulary = Vocabulary.of(pl.concat([own.gather(np.unique(counts.indices)) for own, counts in parts]))
    stacked = sparse.vstack(
        [counts @ selector(vocabulary.find(own), len(vocabulary)) for own, counts in parts]
    )
    counts = stacked.tocsr()[np.searchsorted(np.sort(places), places)]
    counts.sort_indices()
    return vocabulary, counts
