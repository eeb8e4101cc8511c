"""F-measure against the share of documents that are labelled."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from classifier.rmgt.method import RMGT
from classifier.rmgt.options import Sample
from classifier.rmgt.solver import Graph, Transduction
from classifier.rmgt.targets import class_shares
from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import Ints, inverse, scale_rows, top_entries
from kbindex.index.interface import shuffled
from kbindex.senses import PIVOT

RARE_LANGUAGE = 0.1
"""Balancing leaves out a language with less than this fraction of the largest one's documents."""


def sample_rows(documents: pl.DataFrame, sample: Sample) -> Ints:
    """A seeded choice among documents with an ``id`` and a ``language``.

    Balanced has equally many of each language. Unbalanced is that with all but English halved, or all but
    the largest language where there is no English.
    """
    table = documents.with_row_index("row")[shuffled(documents["id"])]
    if sample != Sample.whole:
        size = pl.len().over("language")
        table = table.filter(size >= RARE_LANGUAGE * size.max())
        limit = size.min()
        if sample == Sample.unbalanced:
            kept = PIVOT if PIVOT in table["language"] else table["language"].mode().min()
            limit = pl.when(pl.col("language") == kept).then(limit).otherwise((limit + 1) // 2)
        table = table.filter(pl.int_range(pl.len()).over("language") < limit)
    return table["row"].to_numpy()


def learning_curve(
    graph: Graph,
    gold: sparse.csr_array,
    method: RMGT,
    taxonomy: Taxonomy,
    percents: Sequence[float],
    draws: int,
) -> Iterator[dict[str, float]]:
    """The mean scores at each percentage. A draw's labels include those of its smaller percentages."""
    size = gold.shape[0]
    ranks = [np.random.default_rng(draw).permutation(size) for draw in range(draws)]
    labels_each = max(1, round(gold.nnz / size))

    def run(rank: Ints, count: int) -> tuple[float, float, float]:
        labelled = rank < count
        targets = scale_rows(gold, labelled.astype(np.float32))
        shares = class_shares(method.priors, targets, taxonomy)
        scores = Transduction(graph, labelled, targets, shares).scores(labels_each)
        return macro_scores(gold[~labelled], top_entries(scores[~labelled], labels_each).sign())

    for percent in percents:
        count = min(max(1, round(size * percent / 100)), size - 1)
        precision, recall, f1 = np.transpose([run(rank, count) for rank in ranks])
        means = {"f1": f1.mean(), "precision": precision.mean(), "recall": recall.mean(), "f1_sd": f1.std()}
        yield {"percent": float(percent), "documents": size, "labelled": count, **means}


def macro_scores(gold: sparse.csr_array, predicted: sparse.csr_array) -> tuple[float, float, float]:
    """Precision, recall and F1 as `evaluate` averages them, straight from matrices for thousands of runs."""
    right, has, got = (pairs.sum(axis=0, dtype=np.float64) for pairs in (gold * predicted, gold, predicted))
    classes = max(1, int(np.count_nonzero(has + got)))
    precision, recall, f1 = (float(right @ inverse(total)) / classes for total in (got, has, (has + got) / 2))
    return precision, recall, f1
