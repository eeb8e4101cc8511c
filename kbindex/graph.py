"""The knowledge base as a graph of synsets."""

from functools import lru_cache

import numpy as np
from scipy import sparse

from kbindex.arrays import Ints, locate, matrix, scale_columns, with_data
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import PIVOT, sense_priors
from kbindex.storage import Arrays, cached_arrays
from kbindex.text.analysis import VERSION, analyser

VAGUE_RELATIONS = ("other", "related")
VAGUE_WEIGHT = 0.2
"""Most of an encyclopaedic source's edges only say that two pages link."""

LIKELY_SENSE = 0.1
"""A gloss links to the senses of its words that are at least this probable. Lower makes the graph denser."""


@lru_cache(maxsize=4)
def relation_links(lexicon: Lexicon) -> sparse.csr_array:
    """Synsets × synsets, symmetric, without loops: 1 for a relation of any type, less for a vague one."""

    def build() -> Arrays:
        edges = lexicon.relations
        size = len(lexicon.synsets)
        weights = np.where(edges["type"].is_in(VAGUE_RELATIONS).to_numpy(), np.float32(VAGUE_WEIGHT), 1)
        links = matrix(edges["source"], edges["target"], (size, size), weights)
        links.data.clip(max=1, out=links.data)
        return {"links": links.maximum(links.T).tocsr()}

    return cached_arrays(lexicon.cache / "relation-links-1", build)["links"]


@lru_cache(maxsize=4)
def gloss_links(lexicon: Lexicon) -> sparse.csr_array:
    """Synsets × synsets: each English gloss as the probable senses of its words."""

    def build() -> Arrays:
        return {"links": gloss_links_of(lexicon, np.arange(len(lexicon.synsets)))}

    return cached_arrays(lexicon.cache / f"gloss-links-{VERSION}", build)["links"]


def gloss_links_of(lexicon: Lexicon, synsets: Ints) -> sparse.csr_array:
    """These rows of `gloss_links`, without analysing any other gloss. `synsets` is sorted."""
    glosses = lexicon.glosses(PIVOT)
    rows = locate(synsets, glosses["synset"].to_numpy())
    glosses, rows = glosses.filter(rows >= 0), rows[rows >= 0]
    terms = analyser(lexicon, PIVOT).analyse_texts(glosses["gloss"])
    # The starter's glosses are sets of words, so word order and repetition count in none.
    is_word = ~terms.vocabulary.strings.str.contains(" ").to_numpy()
    words = scale_columns(terms.counts().sign(), is_word)
    priors = sense_priors(lexicon, PIVOT, terms.vocabulary.strings)
    likely = with_data(priors, priors.data * (priors.data >= LIKELY_SENSE))
    links = matrix(rows, np.arange(len(rows)), (len(synsets), len(rows))) @ words @ likely
    links.sort_indices()
    return links
