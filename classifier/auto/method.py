"""The method's settings, and the order of its steps."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.broad import Broad
from classifier.auto.calibration import Calibration
from classifier.auto.correction import Examples
from classifier.auto.encoder import Encoder
from classifier.auto.matching import Matchers
from classifier.auto.model import Anchored, AutoModel
from classifier.auto.narrow import Narrow
from classifier.auto.ranking import Ranker, Reading, class_terms, stack
from classifier.auto.sample import Sample, sample_of
from classifier.auto.seeds import choose_senses, with_relatives
from classifier.auto.spreading import Spread, sense_fitness
from classifier.auto.teaching import ROUNDS
from classifier.labels import Labels
from classifier.meaning import best_terms
from classifier.method import Fit
from classifier.names import class_texts
from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import matrix, scale_rows, selector, with_data
from kbindex.domains import subject_domains
from kbindex.index.interface import Index
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import in_parallel
from kbindex.progress import track
from kbindex.senses import PIVOT, synset_names
from kbindex.text.language import UNDETERMINED

BROAD_CLASSES = 200
"""Up to this many classes are taken as broad topics. More are specific enough to be named in their documents,
and too many to spread or to self-train."""
DEPTH = 20
"""Classes scored for each document, unless more are asked for."""
CALIBRATION_EXAMPLES = 30
FOLDS = 3
"""With this many fully labelled documents, scores and cutoff are fitted by cross-validation."""


@dataclass(frozen=True)
class Auto:
    """The default method. It uses whatever there is: names, descriptions, hierarchy and labels."""

    encoder: str | None = None
    """A sentence-transformers model to fuse in: its Hugging Face name, or a folder."""

    def fit(self, index: Index, taxonomy: Taxonomy, labels: Labels, top_k: int | None) -> Fit:
        encoder = Encoder(self.encoder) if self.encoder else None
        sample = sample_of(index, labels, encoder)
        depth = max(DEPTH, (top_k or 0) + max(map(len, labels.rejected.values()), default=0))
        ranker, senses = name_ranker(taxonomy, labels, index.lexicon, sample, encoder, depth)
        reading = read_anchors(sample, ranker)
        examples = examples_of(labels, sample.anchors.ids, taxonomy)
        calibration = calibrate(ranker, reading, examples)
        ranker, candidates = ranker.fit(reading, examples)
        probabilities = calibration.probabilities(candidates)
        verdicts = _verdicts(probabilities, calibration.threshold, examples)
        model = AutoModel(
            taxonomy,
            index.lexicon,
            senses,
            sample.frequencies,
            sample.space,
            encoder,
            sample.encoder_centre,
            sample.anchors,
            verdicts,
            ranker,
            calibration,
        )
        if len(sample.anchors) < sum(index.status().values()):
            return Fit(index, labels, model, model)
        rows = np.argsort(sample.places)
        return Fit(
            index,
            labels,
            model,
            Anchored(model, sample.places[rows], rows, reading, probabilities, sample.bags),
        )


def name_ranker(
    taxonomy: Taxonomy, labels: Labels, lexicon: Lexicon, sample: Sample, encoder: Encoder | None, depth: int
) -> tuple[Ranker, pl.DataFrame]:
    """A ranker that knows only the classes' names, and the senses that it gives them."""
    if len(taxonomy) > BROAD_CLASSES:
        texts = class_texts(taxonomy.classes, lexicon).filter(pl.col("kind") != "description")
        excluded = [
            (column, "excluded", UNDETERMINED, term)
            for column, class_ in enumerate(taxonomy.classes)
            for term in class_.excluded_terms
        ]
        wordings = pl.concat([texts, pl.DataFrame(excluded, texts.schema, orient="row")])
        matchers = Matchers(lexicon, wordings, len(taxonomy))
        names = matchers.of(UNDETERMINED).labels.filter(kind="name")
        seeds = choose_senses(taxonomy, names, lexicon, np.ones(len(lexicon.synsets), np.float32))
        return Narrow.of(matchers, sample.bags, depth), seeds.table(lexicon)
    texts = with_relatives(taxonomy, class_texts((*taxonomy.classes, *taxonomy.groups), lexicon))
    seeds = choose_senses(taxonomy, texts, lexicon, sense_fitness(sample.bags, lexicon))
    spread = Spread.of(seeds, len(taxonomy), lexicon)
    # Classes that are mostly codes rest on labels alone, which rival names cannot be compared with.
    are_codes = bool(labels.confirmed()) and spread.has_senses.mean() < 0.5
    ranker = Broad(taxonomy, spread, () if are_codes else subject_domains(lexicon), None, depth, ROUNDS)
    if encoder:
        language = max(
            sample.frequencies, key=lambda each: int(sample.frequencies[each].documents), default=PIVOT
        )
        terms = best_terms(*class_terms(ranker, lexicon, sample.frequencies, language))
        rivals = synset_names(lexicon, lexicon.synsets.find(ranker.rivals)).to_list()
        encoded = encoder.encode_classes(taxonomy, texts, terms)
        ranker = replace(ranker, encoded_names=np.array([*encoded, *encoder.encode(rivals)]))
    return ranker, seeds.table(lexicon)


def read_anchors(sample: Sample, ranker: Ranker) -> Reading:
    parts = in_parallel(lambda pair: ranker.read_names(*pair), zip(sample.bags, sample.encoded, strict=True))
    names = stack(list(parts))[sample.order]
    return Reading(names, sample.anchors.vectors, sample.scales, sample.spellings, sample.graph)


def examples_of(labels: Labels, ids: pl.Series, taxonomy: Taxonomy) -> Examples:
    rows = np.flatnonzero(ids.is_in(labels.documents()).to_numpy())
    known = ids.gather(rows).to_list()

    def marks(*parts: Mapping[str, tuple[str, ...]]) -> sparse.csr_array:
        pairs = [(row, each) for row, id_ in enumerate(known) for part in parts for each in part.get(id_, ())]
        columns = [taxonomy.columns[class_] for _, class_ in pairs]
        return matrix([row for row, _ in pairs], columns, (len(rows), len(taxonomy))).sign()

    complete = np.array([id_ in labels.complete for id_ in known], bool)
    return Examples(rows, marks(labels.complete, labels.accepted), marks(labels.rejected), complete)


def calibrate(ranker: Ranker, anchors: Reading, examples: Examples) -> Calibration:
    """Fit the scores and the cutoff to fully labelled documents, each ranked without its own label."""
    complete = np.flatnonzero(examples.complete)
    if len(complete) < CALIBRATION_EXAMPLES:
        return ranker.calibration
    held_out = []
    for fold in track(range(FOLDS), "Calibrating", "folds"):
        hidden = complete[fold::FOLDS]
        _, candidates = ranker.fit(anchors, examples.take(np.setdiff1d(np.arange(len(examples)), hidden)))
        held_out.append(candidates.of(examples.rows[hidden]))
    right = (selector(examples.rows, len(anchors.vectors)).T @ examples.positive).tocsr()
    return ranker.calibration.fit(held_out, right, examples.positive[complete].nnz)


def _verdicts(probabilities: sparse.csr_array, threshold: float, examples: Examples) -> sparse.csr_array:
    """Anchors × classes: what the user has said, and elsewhere the probabilities that pass the cutoff."""
    place = selector(examples.rows, probabilities.shape[0]).T.tocsr()
    likely = with_data(probabilities, probabilities.data * (probabilities.data >= threshold))
    likely = scale_rows(likely, 1 - place @ examples.complete.astype(np.float32))
    return (likely - likely * (place @ examples.negative)).maximum(place @ examples.positive)
