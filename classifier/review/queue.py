"""Active learning: the order in which labelling documents teaches the classifier most."""

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.model import Anchored, AutoModel
from classifier.method import Fit
from kbindex.arrays import Floats, Ints, Mask, selector

LEFT_OPEN = 0.3
"""The share of a document's doubt that is left once a neighbour is labelled. Lower spreads the queue out."""
PLANNED = 300
"""This many documents are each chosen in view of those before. By then it is time to classify again."""


def review_order(best: Floats, classes: Ints, links: sparse.csr_array, labelled: Mask) -> Ints:
    """Documents, most useful first, from their `best` scores and `classes`, and `links` to similar ones.

    A label helps its document's neighbours too. So the queue takes, again and again, the document with the
    most doubt around it, and counts that doubt as largely settled. Outliers and repeats thus come late.
    Doubt in a small class counts more, or the large ones would get nearly all the labels.
    """
    around = (links + sparse.eye_array(len(best), dtype=np.float32, format="csr")).sign()
    doubts = (1 - best) * (best > 0) * ~labelled * LEFT_OPEN ** (around @ labelled.astype(np.float32))
    doubts /= np.sqrt(np.bincount(classes + 1)[classes + 1])
    gains, taken, planned = around @ doubts, labelled.copy(), []
    for _ in range(min(PLANNED, int((~labelled).sum()))):
        row = int(np.where(taken, -1, gains).argmax())
        near = around.indices[around.indptr[row] : around.indptr[row + 1]]
        gains -= (1 - LEFT_OPEN) * doubts[near] @ around[near]  # links are symmetric
        doubts[near] *= LEFT_OPEN
        taken[row] = True
        planned.append(row)
    others = np.setdiff1d(np.arange(len(best)), planned)
    return np.concatenate([np.array(planned, np.int64), others[np.argsort(-gains[others], kind="stable")]])


def links_among(fitted: Fit, ids: pl.Series) -> sparse.csr_array:
    """Which of these documents are similar. Only the default method knows; else doubt alone decides."""
    model, scorer = fitted.model, fitted.indexed
    if not isinstance(model, AutoModel):
        return sparse.csr_array((len(ids), len(ids)), dtype=np.float32)
    graph = scorer.reading.links if isinstance(scorer, Anchored) else model.anchors.graph()
    anchors = ids.replace_strict(model.anchors.ids, pl.Series(np.arange(len(model.anchors))), default=-1)
    chosen = selector(anchors.cast(pl.Int64).to_numpy(), len(model.anchors))
    return (chosen @ graph @ chosen.T).tocsr()
