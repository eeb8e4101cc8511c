"""The evidence for a label: words, the concepts they count through, and similar documents."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from classifier.auto.correction import CLASSES_AT_ONCE
from classifier.auto.ranking import Reading
from classifier.auto.weighting import Bag
from classifier.evidence import neighbour_evidence, word_evidence
from classifier.predictions import Evidence
from kbindex.arrays import Ints, inverse, row_norms, row_numbers, with_data
from kbindex.parallel import product

if TYPE_CHECKING:
    from classifier.auto.model import AutoModel

NEIGHBOURS_SHOWN = 2


def explain(
    model: "AutoModel", bag: Bag, reading: Reading, rows: Ints, columns: Ints
) -> list[tuple[Evidence, ...]]:
    if not len(rows):
        return []
    gains = model.ranker.name_gains(bag, rows, columns) + _learnt_gains(model, bag, reading, rows, columns)
    words = word_evidence(
        bag.batch, model.lexicon, rows, columns, gains, lambda *pairs: model.ranker.origins(bag, *pairs)
    )
    if model.encoder:
        for pair, lead in enumerate(model.ranker.encoder_gains(reading, rows, columns).tolist()):
            words[pair] += (Evidence("encoder", model.encoder.name, round(lead, 4)),) * (lead > 0)
    near = neighbour_evidence(_neighbours(model, reading, rows, columns), model.anchors.ids, NEIGHBOURS_SHOWN)
    return [*map(tuple.__add__, words, near)]


def _learnt_gains(
    model: "AutoModel", bag: Bag, reading: Reading, rows: Ints, columns: Ints
) -> sparse.csr_array:
    """Pairs × terms. What was learnt is linear in a document's terms, so each term's part is exact."""
    vectors, space = bag.vectors[rows], model.space
    pairs, gains = row_numbers(vectors), np.zeros(vectors.nnz, np.float32)
    classes, places = np.unique(columns, return_inverse=True)
    for first in range(0, len(classes), CLASSES_AT_ONCE):
        if not (learnt := model.ranker.learnt_weights(classes[first : first + CLASSES_AT_ONCE])):
            break
        by_vector, by_spelling = learnt
        entries = np.flatnonzero(places[pairs] // CLASSES_AT_ONCE == first // CLASSES_AT_ONCE)
        cells, documents = (
            (bag.entries[vectors.indices[entries]], places[pairs[entries]] - first),
            rows[pairs[entries]],
        )
        latent = product(
            space.features.of_terms(bag.glossary), space.basis @ by_vector[: space.basis.shape[1]]
        )
        gains[entries] = latent[cells] * reading.scales[documents]
        if len(by_spelling):
            spellings = space.features.of_spellings(bag.glossary)
            scales = inverse(row_norms(bag.glossary_vectors @ spellings))
            gains[entries] += product(spellings, by_spelling)[cells] * scales[documents]
    return with_data(vectors, vectors.data * gains)


def _neighbours(model: "AutoModel", reading: Reading, rows: Ints, columns: Ints) -> sparse.csr_array:
    """Pairs × anchors: the neighbours that have the class themselves."""
    links = reading.links[rows]
    if not links.nnz:
        return links
    return with_data(links, links.data * model.verdicts[links.indices, columns[row_numbers(links)]])
