"""How well predictions agree with gold labels."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from scipy import sparse
from sklearn.metrics import ndcg_score, precision_recall_fscore_support

from classifier.label_files import match_classes, match_documents
from classifier.labels import Labels
from classifier.predictions import Prediction
from classifier.taxonomy.classes import Class, Taxonomy
from classifier.views import roll_up, roll_up_labels
from kbindex.corpus.reports import counted
from kbindex.errors import UserError
from kbindex.text.language import UNDETERMINED

logger = logging.getLogger(__name__)

RANKS = (1, 3, 5)


@dataclass(frozen=True)
class Scores:
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class ClassScores(Scores):
    name: str
    gold: int
    """Documents that have the class."""
    predicted: int
    """Documents that were given it."""


@dataclass(frozen=True)
class LanguageScores:
    documents: int
    micro: Scores
    macro: Scores


@dataclass(frozen=True)
class RankScores(Scores):
    """Means over documents, for each document's first k labels. Precision divides by k."""

    ndcg: float


@dataclass(frozen=True)
class Evaluation:
    """Macro averages run over the classes in `per_class`: those that a scored document has or was given."""

    documents: int
    """Gold documents that were scored, the `missing` ones included."""
    missing: int
    """Gold documents with no prediction. Their labels count as misses."""
    given: int
    """Documents left out because their labels were given."""
    without_gold: int
    """Predictions left out because the gold labels do not cover them."""
    micro: Scores
    macro: Scores
    at: Mapping[int, RankScores]
    per_language: Mapping[str, LanguageScores]
    per_class: Mapping[str, ClassScores]


@dataclass(frozen=True, slots=True)
class _Case:
    language: str
    gold: list[str]
    ranked: list[str]


def evaluate(
    predictions: Iterable[Prediction],
    gold: Labels,
    top_k: int | None = None,
    at: Sequence[int] = RANKS,
    taxonomy: Taxonomy | None = None,
    level: int | None = None,
) -> Evaluation:
    """Score predictions against the fully labelled documents of `gold`.

    `top_k` scores only each document's first labels, and `at` lists the k of P@k, F1@k and nDCG@k.
    Gold labels may be ids or names: those of `taxonomy`, or else those that the predictions show.
    With a `level` of `taxonomy`, both sides are first rolled up to it.
    """
    if min((*at, 1 if top_k is None else top_k)) < 1:
        raise UserError("--top-k and --at count labels; give numbers from 1 up")
    if level is not None:
        if taxonomy is None:
            raise UserError("--level needs the hierarchy of the classes; give --classes too")
        predictions = roll_up(predictions, taxonomy, level)
        gold = roll_up_labels(match_classes(gold, taxonomy, "gold labels"), taxonomy, level)
        taxonomy = Taxonomy(taxonomy.classes + taxonomy.groups)
    found: dict[str, _Case] = {}
    given: set[str] = set()
    names: dict[str, str] = {}
    repeated: dict[str, None] = {}
    for prediction in predictions:
        if prediction.id in found:
            repeated[prediction.id] = None
        if prediction.given:
            given.add(prediction.id)
        names.update((label.id, label.name) for label in prediction.labels)
        ranked = list(dict.fromkeys(label.id for label in prediction.labels if not label.given))
        known = [label.id for label in prediction.labels if label.given]
        found[prediction.id] = _Case(prediction.language, known, ranked[:top_k])
    if repeated:
        logger.warning("only the last prediction counts for %s", counted(repeated, "repeated id"))
    shown = Taxonomy(tuple(Class(id, {UNDETERMINED: name}) for id, name in names.items()))
    truth = match_documents(match_classes(gold, taxonomy or shown, "gold labels"), set(found)).complete
    missing = [id for id in truth if id not in found]
    cases = [_case(found.get(id), classes) for id, classes in truth.items() if id not in given]
    if not cases:
        raise UserError(
            "nothing to score: the gold labels hold no fully labelled document that was not given"
        )
    if missing:
        logger.warning("no prediction for %s, counted as misses", counted(missing, "gold document"))
    _warn_of_unknown_classes(cases, taxonomy, names)
    names = {class_.id: class_.name() for class_ in (taxonomy or shown).classes} | names
    per_class = _per_class(cases, names)
    languages = defaultdict(list)
    for case in cases:
        languages[case.language].append(case)
    return Evaluation(
        len(cases),
        len(missing),
        len(given),
        len(found.keys() - truth.keys() - given),
        *_averages(cases),
        {k: _at_rank(cases, k) for k in sorted(set(at))},
        {code: LanguageScores(len(some), *_averages(some)) for code, some in sorted(languages.items())},
        per_class,
    )


def _case(predicted: _Case | None, gold: Sequence[str]) -> _Case:
    """A label that the user accepted was not predicted, so it counts on neither side."""
    if predicted is None:
        return _Case(UNDETERMINED, list(gold), [])
    return _Case(predicted.language, [id for id in gold if id not in predicted.gold], predicted.ranked)


def _warn_of_unknown_classes(cases: list[_Case], taxonomy: Taxonomy | None, shown: Mapping[str, str]) -> None:
    gold = dict.fromkeys(id for case in cases for id in case.gold)
    unknown = [id for id in gold if id not in (taxonomy.columns if taxonomy else shown)]
    examples = counted(unknown, "class", "classes")
    if unknown and taxonomy:
        logger.warning("gold labels name %s not in --classes, counted as misses", examples)
    elif unknown and shown and len(unknown) == len(gold):
        logger.warning(
            "none of the gold labels' %s was ever predicted; give --classes to match names", examples
        )


def _indicators(cases: list[_Case]) -> tuple[list[str], sparse.csr_array, sparse.csr_array]:
    """The classes that occur, and gold and predicted documents × classes."""
    ids = sorted({id for case in cases for id in chain(case.gold, case.ranked)})
    columns = {id: column for column, id in enumerate(ids)}

    def matrix(rows: list[list[str]]) -> sparse.csr_array:
        indices = np.array([columns[id] for row in rows for id in row], np.int64)
        starts = np.cumsum([0, *map(len, rows)])
        width = len(ids) + 2  # scikit-learn takes a matrix of one column for a binary target
        return sparse.csr_array((np.ones(len(indices), np.int64), indices, starts), (len(rows), width))

    return ids, matrix([case.gold for case in cases]), matrix([case.ranked for case in cases])


def _averages(cases: list[_Case]) -> tuple[Scores, Scores]:
    ids, gold, predicted = _indicators(cases)

    def average(kind: str) -> Scores:
        labels = np.arange(len(ids) or 1)
        scores = precision_recall_fscore_support(
            gold, predicted, labels=labels, average=kind, zero_division=0
        )
        return Scores(*map(float, scores[:3]))

    return average("micro"), average("macro")


def _per_class(cases: list[_Case], names: Mapping[str, str]) -> dict[str, ClassScores]:
    ids, gold, predicted = _indicators(cases)
    columns = (*precision_recall_fscore_support(gold, predicted, zero_division=0), predicted.sum(axis=0))
    return {
        id: ClassScores(float(precision), float(recall), float(f1), names.get(id, id), int(has), int(got))
        for id, precision, recall, f1, has, got in zip(ids, *columns, strict=False)
    }


def _at_rank(cases: list[_Case], k: int) -> RankScores:
    # Columns are ranks, not classes: first the predicted labels, then the gold labels not among them.
    width = min(k, max(1, *(max(len(case.gold), len(case.ranked)) for case in cases)))
    relevant = np.zeros((len(cases), 2 * width), np.int8)
    for row, case in zip(relevant, cases, strict=True):
        hits = [id in case.gold for id in case.ranked[:k]]
        row[: len(hits)] = hits
        row[width : width + len(case.gold) - sum(hits)] = 1
    order = np.broadcast_to(np.arange(2 * width, 0, -1), relevant.shape)
    right = relevant[:, :width].sum(axis=1)
    gold, predicted = np.array([(len(case.gold), min(k, len(case.ranked))) for case in cases]).T
    return RankScores(
        float(right.mean() / k),
        float((right / np.maximum(gold, 1)).mean()),
        float((2 * right / np.maximum(gold + predicted, 1)).mean()),
        float(ndcg_score(relevant, order, k=width, ignore_ties=True)),
    )
