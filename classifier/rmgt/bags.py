"""Documents as bags of synsets, of words, or of words in an anchor language."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import polars as pl
from scipy import sparse

from classifier.rmgt.options import Senses
from classifier.rmgt.sense_choice import choose_senses
from classifier.rmgt.tagging import parts_of_speech
from kbindex.arrays import Floats, Ints, best_columns, matrix, row_numbers, take_rows, unit_rows, with_data
from kbindex.index.batch import Batch
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import sense_priors
from kbindex.vocabulary import Vocabulary, pick

SYNSET = "#"
"""A feature is a term, or this mark and a synset's id. No term starts with it."""


@dataclass(frozen=True, eq=False)
class Bag:
    """Entry ``i`` says that in document ``rows[i]``, term ``terms[i]`` stands ``counts[i]`` times for the
    feature ``columns[i]``. Evidence needs the terms; everything else adds them up."""

    features: Vocabulary
    rows: Ints
    terms: Ints
    columns: Ints
    counts: Floats
    synsets: Ints
    """The synset that leads from the term to the feature, or -1."""

    def matrix(self, documents: int) -> sparse.csr_array:
        return matrix(self.rows, self.columns, (documents, len(self.features)), self.counts)


def bag_of_words(batch: Batch) -> Bag:
    counts = batch.terms.counts()
    terms, none = counts.indices, np.full(counts.nnz, -1, np.int32)
    return Bag(batch.terms.vocabulary, row_numbers(counts), terms, terms, counts.data, none)


def bag_of_translations(batch: Batch, lexicon: Lexicon, anchor: str) -> Bag:
    """Each term as its most probable lemma in the anchor language. One that has none stays as it is."""
    words = bag_of_words(batch)
    if batch.language == anchor:
        return words
    terms = words.features.strings
    priors, (wordings, by_lemma) = sense_priors(lexicon, batch.language, terms), _wordings(lexicon, anchor)
    lemmas = best_columns(priors @ wordings)
    synsets = best_columns(priors * take_rows(by_lemma, lemmas))
    spelt = pick(lexicon.lemmas(anchor).strings, lemmas, terms)
    features = Vocabulary.of(spelt)
    return replace(
        words, features=features, columns=features.find(spelt)[words.terms], synsets=synsets[words.terms]
    )


def bag_of_synsets(batch: Batch, lexicon: Lexicon, senses: Senses, pos_tags: bool) -> Bag:
    """One synset for each term of each sentence. Terms that the knowledge base lacks are left out."""
    terms, bounds = batch.terms, batch.terms.tokens.sentence_bounds()
    candidates = sense_priors(lexicon, batch.language, terms.vocabulary.strings)
    if pos_tags:
        # The parts of a multiword have tags, but the whole has none.
        tags = parts_of_speech(terms.tokens, batch.language)[terms.starts] * (terms.lengths == 1)
        pairs, words = np.unique(terms.ids.astype(np.int64) * 256 + tags, return_inverse=True)
        term_of_word = pairs // 256
        candidates = _narrowed(candidates[term_of_word], pairs % 256, lexicon)
        places = np.searchsorted(bounds, terms.starts, "right") - 1
        sentences = matrix(places, words, (len(bounds) - 1, len(pairs)))
    else:
        term_of_word, sentences = np.arange(len(terms.vocabulary)), terms.counts(bounds=bounds)
    synsets = choose_senses(lexicon, senses, sentences, candidates)
    known = synsets >= 0
    used = np.bincount(synsets[known], minlength=len(lexicon.synsets)) > 0
    documents = np.searchsorted(terms.tokens.bounds, bounds[:-1], "right") - 1
    return Bag(
        Vocabulary(SYNSET + lexicon.synsets.strings.filter(used)),
        documents[row_numbers(sentences)[known]],
        term_of_word[sentences.indices[known]],
        (np.cumsum(used) - 1)[synsets[known]],
        sentences.data[known],
        synsets[known],
    )


def synsets_of(features: pl.Series, lexicon: Lexicon) -> Ints:
    """The synset that each feature is, or -1 for a term."""
    synsets = lexicon.synsets.find(features.str.strip_prefix(SYNSET))
    return np.where(features.str.starts_with(SYNSET).to_numpy(), synsets, -1)


def _narrowed(candidates: sparse.csr_array, tags: Ints, lexicon: Lexicon) -> sparse.csr_array:
    """The senses with the word's part of speech; all of them if none has it."""
    rows = row_numbers(candidates)
    fits = lexicon.pos[candidates.indices] == tags[rows]
    none_fits = np.bincount(rows, fits, len(tags)) == 0
    return unit_rows(with_data(candidates, candidates.data * (fits | none_fits[rows])), order=1)


@lru_cache(maxsize=8)
def _wordings(lexicon: Lexicon, language: str) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Synsets × lemmas, and its transpose: how likely the synset is to be put that way."""
    wordings = unit_rows(lexicon.senses(language).T.tocsr(), order=1)
    return wordings, wordings.T.tocsr()
