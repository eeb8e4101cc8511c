"""The user's labels and priors as the arrays of equation 2."""

import math
from collections.abc import Mapping

import numpy as np
import polars as pl
from scipy import sparse

from classifier.labels import Labels
from classifier.rmgt.options import Priors
from classifier.taxonomy.classes import Taxonomy
from classifier.taxonomy.lookup import Lookup
from kbindex.arrays import Floats, Mask, matrix
from kbindex.corpus.reports import counted
from kbindex.errors import UserError


def label_matrix(labels: Labels, ids: pl.Series, taxonomy: Taxonomy) -> tuple[Mask, sparse.csr_array]:
    """Which documents are labelled, and documents × classes. An accepted label counts like any other."""
    labelled = ids.is_in(labels.confirmed()).to_numpy()
    pairs = [
        (row, taxonomy.columns[class_])
        for row, id in zip(np.flatnonzero(labelled), ids.filter(labelled), strict=True)
        for class_ in labels.of(id)
    ]
    rows, columns = np.array(pairs, np.int32).reshape(-1, 2).T
    return labelled, matrix(rows, columns, (len(ids), len(taxonomy))).sign()


def named_shares(priors: str, targets: sparse.csr_array) -> Floats:
    if priors not in list(Priors):
        raise UserError(f"priors cannot be {priors!r}; choose from {', '.join(Priors)}, or give shares")
    counts: Floats = targets.sum(axis=0)
    return counts if priors == Priors.labels else np.ones(len(counts))


def class_shares(priors: str | Mapping[str, float], targets: sparse.csr_array, taxonomy: Taxonomy) -> Floats:
    """The priors, in any unit. Given ones name classes as labels do, and must cover all that have a label."""
    if isinstance(priors, str):
        return named_shares(priors, targets)
    shares, lookup = np.zeros(len(taxonomy)), Lookup(taxonomy.classes)
    for name, share in priors.items():
        found = lookup.find(name)
        if len(found) != 1:
            raise UserError(f"the prior for {name!r} fits {len(found)} classes; write one class's id")
        if not 0 < share < math.inf:
            raise UserError(f"the prior for {name!r} is {share}; give a number above 0")
        if shares[taxonomy.columns[found[0]]]:
            raise UserError(f"class {found[0]!r} has two priors; give one")
        shares[taxonomy.columns[found[0]]] = share
    if lacking := [
        taxonomy.classes[column].id for column in np.unique(targets.indices) if not shares[column]
    ]:
        raise UserError(f"no prior for {counted(lacking, 'class', 'classes')}; give each labelled class one")
    return shares
