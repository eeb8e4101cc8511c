"""What the knowledge base covers of a corpus, and how alike its classes and languages are."""

import numpy as np
import polars as pl
from scipy import sparse

from kbindex.arrays import Floats, inverse, locate, matrix, row_norms
from kbindex.index.interface import Index, all_batches
from kbindex.senses import sense_priors

CLASSES_COMPARED = 30
"""The similarity matrix holds at most this many classes, the largest."""


def coverage(index: Index) -> Floats:
    """For each document in order of place, the share of its content words that have a synset; NaN for none.

    A word counts as covered if it, a part of it, or a multiword that starts with it is known.
    """
    places = index.ids()["place"].to_numpy()
    shares = np.full(len(places), np.nan)
    for batch in all_batches(index):
        terms = batch.terms
        known = np.diff(sense_priors(index.lexicon, batch.language, terms.vocabulary.strings).indptr) > 0
        covered, words = (
            np.diff(np.searchsorted(np.unique(starts), terms.tokens.bounds))
            for starts in (terms.starts[known[terms.ids]], terms.starts)
        )
        shares[locate(places, batch.places)] = covered / np.where(words, words, np.nan)
    return shares


def largest_classes(pairs: pl.DataFrame, count: int) -> pl.DataFrame:
    """The rows whose ``class`` is among the `count` most frequent."""
    sizes = pairs["class"].value_counts().sort("count", "class", descending=[True, False])
    return pairs.filter(pl.col("class").is_in(sizes["class"].head(count).to_list()))


def similarity(vectors: sparse.csr_array, pairs: pl.DataFrame) -> pl.DataFrame:
    """The mean cosine between different documents of every two groups; null where there are no two.

    `pairs` gives the ``language`` and a ``class`` of each ``row`` of `vectors`. The sum of all cosines is
    the product of the groups' sums, so no two documents are ever compared.
    """
    pairs = largest_classes(pairs, CLASSES_COMPARED)
    groups = pairs.select("language", "class").unique().sort("language", "class")
    pairs = pairs.join(groups.with_row_index("group"), ["language", "class"])
    members = matrix(pairs["group"], pairs["row"], (len(groups), vectors.shape[0])).astype(np.float64)
    sums, sizes = members @ vectors, members.sum(axis=1)
    with_itself = members @ sparse.diags_array(row_norms(vectors) ** 2) @ members.T
    compared = np.outer(sizes, sizes) - (members @ members.T).toarray()
    means = (sums @ sums.T - with_itself).toarray().clip(min=0) * inverse(compared)
    table = groups.join(
        groups.select(pl.all().name.prefix("other_")), how="cross", maintain_order="left_right"
    )
    return table.with_columns(similarity=pl.Series(np.where(compared, means, np.nan).ravel()).fill_nan(None))
