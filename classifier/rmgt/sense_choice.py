"""Choose each word's synset from the other words of its sentence, for many sentences at once."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy import sparse

from classifier.rmgt.options import Senses
from kbindex.arrays import (
    Floats,
    Ints,
    best_columns,
    matrix,
    row_numbers,
    top_entries,
    top_product,
    unit_rows,
    with_data,
)
from kbindex.graph import gloss_links, relation_links
from kbindex.kb.lexicon import Lexicon

BLOCK_SENTENCES = 2000
"""Sentences ranked at a time. Each holds a few thousand synsets."""

DAMPING = 0.85
STEPS = 3
REACH = 100
"""PageRank takes `STEPS` steps, and after each keeps a word's `REACH` weightiest synsets. More is slower."""

Ranking = Callable[[sparse.csr_array], Floats]
"""From sentences × words, the merit of each candidate of each stored entry, in order."""


def choose_senses(
    lexicon: Lexicon, senses: Senses, sentences: sparse.csr_array, candidates: sparse.csr_array
) -> Ints:
    """The synset, or -1, for each stored entry of sentences × words.

    `candidates` is words × synsets, with the probability of each sense. The most frequent sense wins a tie,
    and where the sentence says nothing.
    """
    frequent: Ints = best_columns(candidates)[sentences.indices]
    if senses == Senses.frequent or not candidates.nnz:
        return frequent
    if senses == Senses.degree:
        rank = degree_ranking(_relations(lexicon), candidates)
    else:
        rank = page_ranking(_transitions(lexicon), candidates)
    chosen = []
    for start in range(0, sentences.shape[0], BLOCK_SENTENCES):
        block = sentences[start : start + BLOCK_SENTENCES].sign()
        options = candidates[block.indices]
        chosen.append(best_columns(with_data(options, rank(block))))
    best = np.concatenate(chosen)
    return np.where(best < 0, frequent, best)


def degree_ranking(links: sparse.csr_array, candidates: sparse.csr_array) -> Ranking:
    """How many of a sense's edges start a path of up to three edges to a sense of another word.

    That is its degree in the graph of such paths. The paths are never listed: walks are counted from the
    whole sentence, and those from the word's own senses, and back through the sense itself, taken away.
    """

    def walks(senses: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Those of one edge, and those of up to two."""
        one = senses @ links
        return one, senses + (senses + one) @ links

    own_one, own_two = walks(candidates.sign())

    def rank(sentences: sparse.csr_array) -> Floats:
        options = candidates[sentences.indices].tocoo()
        sentence, word = row_numbers(sentences)[options.row], sentences.indices[options.row]
        one, two = walks((sentences @ candidates).sign())
        back = _at(one, sentence, options.col) - _at(own_one, word, options.col)
        edges = links[options.col].tocoo()
        onward = _at(two, sentence[edges.row], edges.col) - _at(own_two, word[edges.row], edges.col)
        degrees: Floats = np.bincount(edges.row, onward > back[edges.row], options.nnz) + options.data / 2
        return degrees

    return rank


def page_ranking(transitions: sparse.csr_array, candidates: sparse.csr_array) -> Ranking:
    """A sense's probability times its PageRank, personalised on the senses of the other words.

    PageRank is linear in its starting weights, so it is run once for each word and added up for a sentence.
    """
    ranks = step = candidates
    for _ in range(STEPS):
        step = DAMPING * top_product(step, transitions, REACH)
        ranks = ranks + step
    ranks.sort_indices()

    def rank(sentences: sparse.csr_array) -> Floats:
        options = candidates[sentences.indices].tocoo()
        sentence, word = row_numbers(sentences)[options.row], sentences.indices[options.row]
        # In double precision, or a word's own large share would round the others' away.
        together = sentences.astype(np.float64) @ ranks
        merits: Floats = options.data * (_at(together, sentence, options.col) - _at(ranks, word, options.col))
        return merits.clip(min=0)

    return rank


def _at(values: sparse.csr_array, rows: Ints, columns: Ints) -> Floats:
    """``values[rows, columns]``. Masking first spares sorting or scanning a product's long rows."""
    if not len(rows):
        return np.zeros(0)
    wanted = values * matrix(rows, columns, values.shape).sign()
    wanted.sort_indices()
    return np.asarray(wanted[rows, columns])


@lru_cache(maxsize=4)
def _relations(lexicon: Lexicon) -> sparse.csr_array:
    """Without the vague ones, by which any two pages of an encyclopaedia are three edges apart."""
    links = relation_links(lexicon)
    return with_data(links, links.data == 1)


@lru_cache(maxsize=4)
def _transitions(lexicon: Lexicon) -> sparse.csr_array:
    return top_entries(unit_rows(relation_links(lexicon) + gloss_links(lexicon), order=1), REACH)
