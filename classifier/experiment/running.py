"""Run the experiments: the call behind ``kbclassify experiment``."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from classifier.experiment.curves import learning_curve, sample_rows
from classifier.experiment.description import coverage, similarity
from classifier.label_files import check_labels
from classifier.labels import Labels
from classifier.neighbours import nearest
from classifier.rmgt.method import RMGT
from classifier.rmgt.options import DRAWS, PERCENTS, Features, Sample
from classifier.rmgt.representation import Counts, Space
from classifier.rmgt.solver import Graph
from classifier.rmgt.targets import class_shares, label_matrix
from classifier.taxonomy.classes import Taxonomy
from kbindex.errors import UserError
from kbindex.index.interface import Index
from kbindex.progress import track

logger = logging.getLogger(__name__)

PAPER_SAMPLES = (Sample.balanced, Sample.unbalanced)
ANCHORS = 3


@dataclass(frozen=True, eq=False)
class Experiment:
    curves: pl.DataFrame
    """By ``sample``, ``representation`` and ``percent``: mean macro ``f1``, ``precision`` and ``recall``."""
    coverage: pl.DataFrame
    """``id``, ``language``, ``class`` and ``coverage``: a row for each class of each document with words."""
    similarity: pl.DataFrame
    """``language``, ``class``, ``other_language``, ``other_class`` and ``similarity`` by synsets."""

    def best(self) -> pl.DataFrame:
        """The paper's Table 1: each curve's point with the best F-measure."""
        curves = self.curves.group_by("sample", "representation", maintain_order=True)
        return curves.agg(pl.all().get(pl.col("f1").arg_max()))

    def coverage_by(self, column: str) -> pl.DataFrame:
        """Coverage by ``language`` or ``class``: the number of documents, the mean and the quartiles."""
        share = pl.col("coverage")
        quartiles = {"lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75}
        quantiles = {name: share.quantile(at) for name, at in quartiles.items()}
        groups = self.coverage.unique(["id", column], maintain_order=True).group_by(column)
        return groups.agg(documents=pl.len(), mean=share.mean(), **quantiles).sort(column)


def representations(
    index: Index,
    settings: RMGT | None = None,
    features: Sequence[Features] = tuple(Features),
    anchors: Sequence[str] = (),
) -> dict[str, RMGT]:
    """`settings` with each of the `features`, by name. The anchors default to the three largest languages."""
    settings = settings or RMGT()
    known = Counter({code: size for code, size in index.status().items() if code in index.lexicon.languages})
    anchors = anchors or [code for code, _ in known.most_common(ANCHORS)] or [settings.anchor]
    named: dict[str, RMGT] = {}
    for kind in features:
        if kind == Features.translated:
            named |= {f"{kind}-{code}": replace(settings, features=kind, anchor=code) for code in anchors}
        else:
            named[str(kind)] = replace(settings, features=kind, translations={})
    return named


def run_experiment(
    index: Index,
    gold: Labels,
    taxonomy: Taxonomy | None = None,
    methods: Mapping[str, RMGT] | None = None,
    *,
    percents: Sequence[float] = PERCENTS,
    draws: int = DRAWS,
    samples: Sequence[Sample] = PAPER_SAMPLES,
) -> Experiment:
    """Hide most of the `gold` labels, spread the rest, and score the result, for each of the `methods`.

    Only fully labelled documents take part. Each method counts its features once, and builds one graph for
    each sample. Without a `taxonomy` the classes are those of `gold`.
    """
    if draws < 1 or not samples or not percents or not all(0 < percent < 100 for percent in percents):
        raise UserError("an experiment needs a draw, a sample, and percentages between 0 and 100")
    taxonomy = taxonomy or Taxonomy.of(sorted({id for classes in gold.complete.values() for id in classes}))
    methods = methods or representations(index)
    ids = index.ids()
    known = check_labels(Labels(gold.complete), ids["id"], taxonomy, "gold labels")
    is_gold, targets = label_matrix(known, ids["id"], taxonomy)
    if is_gold.sum() < 2 or not targets.nnz:
        raise UserError("an experiment needs at least two fully labelled documents; give more in --gold")
    if not is_gold.all():
        logger.warning("left out %s of %s documents, which lack gold labels", (~is_gold).sum(), len(ids))
    chosen = {
        name: np.flatnonzero(is_gold)[sample_rows(ids.filter(is_gold), Sample(name))] for name in samples
    }
    for method in methods.values():  # a mistake is reported now, not after the other methods have run
        class_shares(method.priors, targets, taxonomy)
        method.check(index.lexicon)

    points = []
    for name, method in methods.items():
        counts = method.count_index(index, method.translations)
        for sample, rows in chosen.items():
            part = Counts(counts.features, counts.values[rows])
            space = Space.fit(method, part, ids["id"].gather(rows))
            graph = Graph.of(nearest(space.project(space.weigh(part.values)), method.neighbours))
            steps = sorted(set(percents))
            curve = learning_curve(graph, targets[rows], method, taxonomy, steps, draws)
            for point in track(curve, f"{name}, {sample}", "percentages", len(steps)):
                points.append({"sample": str(sample), "representation": name, **point})

    rows, columns = targets.nonzero()
    pairs = ids[rows].with_columns(pl.Series("row", rows), _class_names(taxonomy).gather(columns))
    covered = pairs.select("id", "language", "class", coverage=pl.Series(coverage(index)[rows])).drop_nans()
    synsets = replace(next(iter(methods.values())), features=Features.synsets, translations={})
    counts = synsets.count_index(index)
    vectors = Space.fit(synsets, counts, ids["id"]).weigh(counts.values)
    return Experiment(pl.DataFrame(points), covered, similarity(vectors, pairs))


def _class_names(taxonomy: Taxonomy) -> pl.Series:
    """With the id, where two classes have the same name."""
    uses = Counter(class_.name() for class_ in taxonomy.classes)
    names = [each.name() + f" ({each.id})" * (uses[each.name()] > 1) for each in taxonomy.classes]
    return pl.Series("class", names)
