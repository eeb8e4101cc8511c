"""The words and the similar documents that earned a label."""

from collections.abc import Callable

import numpy as np
import polars as pl
from scipy import sparse

from classifier.predictions import Evidence
from kbindex.arrays import Ints, by_row, ranked_entries, top_entries
from kbindex.index.batch import Batch
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import synset_ids, synset_names

WORDS_SHOWN = 5

Origins = Callable[[Ints, Ints], Ints]
"""For pairs of a batch's term and a class, the synset through which the term counts, or -1."""


def word_evidence(
    batch: Batch, lexicon: Lexicon, rows: Ints, columns: Ints, gains: sparse.csr_array, origins: Origins
) -> list[tuple[Evidence, ...]]:
    """The weightiest words for each pair of a document and a class. `gains` is pairs × the batch's terms."""
    best = top_entries(gains, 2 * WORDS_SHOWN).tocoo()  # some will turn out to be terms of the same word
    synsets = origins(best.col, columns[best.row])
    table = pl.DataFrame(
        {
            "pair": best.row,
            "text": batch.terms.spell(rows[best.row], best.col),
            "weight": best.data.astype(np.float64),
            "concept": synset_ids(lexicon, synsets),
            "via": synset_names(lexicon, synsets).fill_null(batch.terms.vocabulary.strings.gather(best.col)),
        }
    )
    shown = (
        table.sort("pair", "weight", "text", "via", descending=[False, True, False, False])
        .group_by("pair", "text", maintain_order=True)
        .agg(pl.col("weight").sum().round(4), pl.col("concept", "via").first())
        .sort("pair", "weight", descending=[False, True], maintain_order=True)
        .filter(pl.int_range(pl.len()).over("pair") < WORDS_SHOWN)
    )
    evidence = [Evidence("word", *row) for row in shown.drop("pair").iter_rows()]
    return by_row(evidence, shown["pair"], len(rows))


def neighbour_evidence(weights: sparse.csr_array, ids: pl.Series, count: int) -> list[tuple[Evidence, ...]]:
    """The `count` weightiest similar documents for each pair. `weights` is pairs × `ids`."""
    best = ranked_entries(weights, count)
    shown = zip(ids.gather(best.col).to_list(), best.data.astype(np.float64).round(4).tolist(), strict=True)
    return by_row([Evidence("neighbour", *each) for each in shown], best.row, weights.shape[0])
