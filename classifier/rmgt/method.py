"""The method's settings, and the model that it fits."""

import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from classifier.evidence import word_evidence
from classifier.labels import Labels
from classifier.meaning import TERMS_SHOWN, Meaning, meanings
from classifier.method import Fit
from classifier.neighbours import Vectors, nearest
from classifier.predictions import Evidence
from classifier.rmgt.bags import Bag, synsets_of
from classifier.rmgt.examples import Examples, trace_sources
from classifier.rmgt.options import NEIGHBOURS, Features, Priors
from classifier.rmgt.representation import Counts, Representation, Space
from classifier.rmgt.solver import Graph, Transduction
from classifier.rmgt.targets import class_shares, label_matrix
from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import (
    Ints,
    locate,
    matrix,
    row_numbers,
    selector,
    take_rows,
    top_product,
    unit_rows,
    with_data,
)
from kbindex.corpus.document import Document
from kbindex.corpus.reports import counted
from kbindex.errors import UserError
from kbindex.index.batch import Batch
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import Index, shuffled
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import synset_names
from kbindex.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

DEPTH = 10
"""At least this many of each document's scores are kept. More cost memory."""
FRACTION = 0.5
"""Where documents have several labels, each keeps the classes that come this close to its best."""
EXAMPLES = 20_000
"""The model keeps the labelled documents, and others up to this number. More are slower and more accurate."""


@dataclass(frozen=True)
class RMGT(Representation):
    """Spreads a few labels over a graph of similar documents.

    The paper's settings are ``RMGT("synsets", "degree", "counts", priors="uniform")``.
    """

    neighbours: int = NEIGHBOURS
    priors: Priors | Mapping[str, float] = Priors.uniform
    """Or each class's share, in any unit."""
    translations: Mapping[str, Document] = field(default_factory=dict)
    """For ``translated``: documents in the anchor language by the id of their original."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.neighbours < 1:
            raise UserError(f"neighbours cannot be {self.neighbours}; give 1 or more")
        if self.translations and self.features != Features.translated:
            raise UserError("--translations needs --features translated")

    def fit(self, index: Index, taxonomy: Taxonomy, labels: Labels, top_k: int | None) -> Fit:
        ids = index.ids()
        labelled, targets = label_matrix(labels, ids["id"], taxonomy)
        if not targets.nnz:
            raise UserError("rmgt learns from labelled documents; give --labelled FILE, or another --method")
        shares = class_shares(self.priors, targets, taxonomy)
        if lacking := [taxonomy.classes[column].id for column in np.flatnonzero(targets.sum(axis=0) == 0)]:
            logger.warning("no label for %s, which rmgt cannot assign", counted(lacking, "class", "classes"))

        counts = self.count_index(index, self.translations)
        space = Space.fit(self, counts, ids["id"])
        vectors = space.weigh(counts.values)
        del counts
        graph = Graph.of(nearest(space.project(vectors), self.neighbours))
        transduction = Transduction(graph, labelled, targets, shares)

        cutoff = _cutoff(targets)
        # Rejected classes are taken out later, and must leave enough behind.
        depth = max(DEPTH, top_k or cutoff.count or 1) + max(map(len, labels.rejected.values()), default=0)
        scores = transduction.scores(depth)
        corpus = Examples(vectors, scores, trace_sources(transduction, scores), ids.filter(labelled)[["id"]])

        order = shuffled(ids["id"])
        others = order[np.isin(order, transduction.unlabelled)][: max(0, EXAMPLES - labelled.sum())]
        examples = corpus.take(np.union1d(np.flatnonzero(labelled), others))
        representation = Representation(
            self.features, self.senses, self.weighting, self.pos_tags, self.anchor
        )
        model = RMGTModel(representation, self.neighbours, taxonomy, index.lexicon, space, examples, cutoff)
        return Fit(index, labels, model, Transduced(model, ids["place"].to_numpy(), transduction, corpus))


def _cutoff(targets: sparse.csr_array) -> Cutoff:
    """One label each if that is what the labelled documents have; else up to twice their average."""
    sizes = np.diff(targets.indptr)
    if sizes.max() == 1:
        return Cutoff(1)
    return Cutoff(min(int(sizes.max()), math.ceil(2 * sizes[sizes > 0].mean())), fraction=FRACTION)


@dataclass(frozen=True, eq=False)
class RMGTModel:
    """Gives new text the mean scores of the most similar examples, as one more step of spreading would."""

    representation: Representation
    neighbours: int
    taxonomy: Taxonomy
    lexicon: Lexicon
    space: Space
    examples: Examples
    cutoff: Cutoff

    def score(self, batch: Batch) -> sparse.csr_array:
        return _mean_scores(self._links(self.vectors(batch)[1]), self.examples)

    def explain(self, batch: Batch, rows: Ints, columns: Ints) -> list[tuple[Evidence, ...]]:
        bag, vectors = self.vectors(batch)
        flow = self.examples.flow(self._links(vectors)[rows], columns)
        words = self.shared_words(batch, bag, rows, self.examples.shared(vectors[rows], flow))
        return [*map(tuple.__add__, words, self.examples.carriers(flow, columns))]

    def reason(self, language: str) -> str:
        return "no chain of similar documents leads to one with a label; label a document like it"

    def meanings(self, languages: list[str]) -> list[Meaning]:
        """A class means what its documents have in common. Its name plays no part."""
        best = top_product(self.examples.scores.T.tocsr(), self.examples.vectors, 2 * TERMS_SHOWN).tocoo()
        features = self.space.features.strings.gather(best.col)
        terms = {}
        for language in languages:
            names = synset_names(self.lexicon, synsets_of(features, self.lexicon), language).fill_null(
                features
            )
            vocabulary = Vocabulary.of(names)
            shape = len(self.taxonomy), len(vocabulary)
            terms[language] = vocabulary, matrix(best.row, vocabulary.find(names), shape, best.data)
        columns = {"class": pl.Int32, "term": pl.String, "synset": pl.Int32, "weight": pl.Float32}
        return meanings(self.taxonomy, self.lexicon, pl.DataFrame(schema=columns), terms)

    def vectors(self, batch: Batch) -> tuple[Bag, sparse.csr_array]:
        bag = self.representation.bag(batch, self.lexicon)
        return bag, self.space.weigh(Counts(bag.features, bag.matrix(len(batch))).over(self.space.features))

    def shared_words(
        self, batch: Batch, bag: Bag, rows: Ints, gains: sparse.csr_array
    ) -> list[tuple[Evidence, ...]]:
        """Trace `gains`, which is pairs × features, back to the terms that gave those features."""
        if not gains.nnz or not len(bag.rows):
            return [()] * len(rows)
        size = len(batch.terms.vocabulary)
        entries = matrix(bag.rows, np.arange(len(bag.rows)), (len(batch), len(bag.rows)), bag.counts)[rows]
        pairs, terms, own = row_numbers(entries), bag.terms[entries.indices], bag.columns[entries.indices]
        own_gains = gains @ selector(self.space.features.find(bag.features.strings), gains.shape[1]).T
        own_gains.sort_indices()
        if not entries.nnz or not own_gains.nnz:
            return [()] * len(rows)
        # Terms with the same feature share its gain.
        parts = own_gains[pairs, own] * entries.data / bag.matrix(len(batch))[rows[pairs], own]
        synsets = bag.synsets[entries.indices]
        table = pl.DataFrame({"key": pairs.astype(np.int64) * size + terms, "synset": synsets, "part": parts})
        concepts = (
            table.filter(pl.col("synset") >= 0, pl.col("part") > 0)
            .sort("key", "part", "synset")
            .filter(pl.col("key").is_last_distinct())
        )

        def origins(terms: Ints, pairs: Ints) -> Ints:
            places = locate(concepts["key"].to_numpy(), pairs.astype(np.int64) * size + terms)
            return np.append(concepts["synset"].to_numpy(), -1)[places]

        # A term's synset depends on its sentence, not on the class, so each pair is its own column.
        by_term = matrix(pairs, terms, (len(rows), size), parts)
        return word_evidence(batch, self.lexicon, rows, np.arange(len(rows)), by_term, origins)

    def _links(self, vectors: sparse.csr_array) -> sparse.csr_array:
        return unit_rows(nearest(self.space.project(vectors), self.neighbours, self._candidates), order=1)

    @cached_property
    def _candidates(self) -> Vectors:
        return self.space.project(self.examples.vectors)


@dataclass(frozen=True, eq=False)
class Transduced:
    """The scores that equation 2 gave the index's own documents."""

    model: RMGTModel
    places: Ints
    transduction: Transduction
    corpus: Examples

    @property
    def cutoff(self) -> Cutoff:
        return self.model.cutoff

    def score(self, batch: Batch) -> sparse.csr_array:
        """A document with an accepted label gets further ones from its neighbours."""
        own = locate(self.places, batch.places)
        labelled = self.transduction.labelled[own]
        further = _mean_scores(self._links(np.where(labelled, own, -1)), self.corpus)
        return take_rows(self.corpus.scores, np.where(labelled, -1, own)) + further

    def explain(self, batch: Batch, rows: Ints, columns: Ints) -> list[tuple[Evidence, ...]]:
        own, corpus = locate(self.places, batch.places)[rows], self.corpus
        flow = corpus.flow(self._links(own), columns)
        bag = self.model.representation.bag(batch, self.model.lexicon)
        words = self.model.shared_words(batch, bag, rows, corpus.shared(corpus.vectors[own], flow))
        # Where a class is too weak to be among any neighbour's scores, the document's own source stands in.
        alone = selector(np.where(np.diff(flow.indptr) == 0, own, -1), len(self.places))
        return [*map(tuple.__add__, words, corpus.carriers(flow + corpus.flow(alone, columns), columns))]

    def reason(self, language: str) -> str:
        return self.model.reason(language)

    def _links(self, rows: Ints) -> sparse.csr_array:
        return unit_rows(take_rows(self.transduction.graph.edges, rows), order=1)


def _mean_scores(links: sparse.csr_array, examples: Examples) -> sparse.csr_array:
    scores = links @ examples.scores
    return with_data(scores, scores.data.clip(max=1))
