"""Classify documents: the calls behind ``kbclassify classify``."""

import heapq
import logging
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import itemgetter

import polars as pl

from classifier.decisions import decide, missing_language
from classifier.label_files import check_labels
from classifier.labels import Labels
from classifier.method import Fit, Method, Model
from classifier.predictions import Prediction
from classifier.taxonomy.classes import Class, Taxonomy
from kbindex.corpus.document import Document
from kbindex.errors import UserError
from kbindex.index.batch import batch_of, tables
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import Index
from kbindex.index.location import temporary_index
from kbindex.parallel import in_parallel
from kbindex.progress import track

logger = logging.getLogger(__name__)


def classify(
    documents: Iterable[Document],
    taxonomy: Taxonomy,
    labels: Labels | None = None,
    *,
    method: Method | None = None,
    top_k: int | None = None,
) -> list[Prediction]:
    """Label documents, in their order, through a throw-away index.

    >>> documents = [Document("1", "The striker scored a goal in the football match.")]
    >>> classify(documents, Taxonomy.of(["football", "banking"]))[0].labels[0].id
    'football'
    """
    with temporary_index() as index:
        index.add(documents)
        return list(predict_indexed(fit(index, taxonomy, labels, method=method, top_k=top_k), top_k=top_k))


def fit(
    index: Index,
    taxonomy: Taxonomy,
    labels: Labels | None = None,
    *,
    method: Method | None = None,
    top_k: int | None = None,
) -> Fit:
    """Fit a method to an index. Pass `top_k` if you will ask `predict_indexed` for it."""
    from classifier.auto.method import Auto  # applying a saved model needs none of it

    if not taxonomy.classes:
        raise UserError("there are no classes to sort into; list at least one")
    for language, count in index.status().items():
        if advice := missing_language(index.lexicon, language):
            logger.warning("%s (%d documents)", advice, count)
    known = check_labels(labels, index.ids()["id"], taxonomy) if labels else Labels()
    return (method or Auto()).fit(index, taxonomy, known, top_k)


def predict_indexed(
    fitted: Fit, *, top_k: int | None = None, cutoff: Cutoff | None = None, first_place: int = 0
) -> Iterator[Prediction]:
    """The index's documents from `first_place` on, in the order of adding, with labels and evidence.

    Each gets its `top_k` best labels, else those that pass `cutoff`, else as many as the method decides.
    """
    index, scorer = fitted.index, fitted.indexed
    chosen = _cutoff(top_k, cutoff, scorer.cutoff)
    places = index.ids()["place"].to_numpy()
    places = places[places >= first_place]

    by_language = (index.batches(language, places if first_place else None) for language in index.status())
    batches = heapq.merge(*by_language, key=lambda batch: batch.places[0])
    decided = in_parallel(lambda batch: decide(batch, fitted.model, scorer, chosen, fitted.labels), batches)
    return iter(track(_in_order(decided), "Labelling", "documents", len(places)))


def _in_order(batches: Iterable[list[tuple[int, Prediction]]]) -> Iterator[Prediction]:
    """By place, from batches that overlap but come in the order of their first places."""
    waiting: list[tuple[int, Prediction]] = []
    for batch in batches:
        ready = bisect(waiting, batch[0][0], key=itemgetter(0))
        yield from map(itemgetter(1), waiting[:ready])
        waiting = sorted(waiting[ready:] + batch, key=itemgetter(0))
    yield from map(itemgetter(1), waiting)


def predict(
    model: Model, documents: Iterable[Document], *, top_k: int | None = None, cutoff: Cutoff | None = None
) -> list[Prediction]:
    """Label new documents with a fitted model, each on its own."""
    chosen = _cutoff(top_k, cutoff, model.cutoff)

    def label(table: pl.DataFrame) -> list[tuple[int, Prediction]]:
        return decide(batch_of(table, model.lexicon), model, model, chosen, Labels())

    placed = chain.from_iterable(in_parallel(label, tables(documents)))
    return [prediction for _, prediction in sorted(placed, key=itemgetter(0))]


def suggest(model: Model, documents: Iterable[Document], cutoff: Cutoff) -> list[list[tuple[Class, float]]]:
    """Each document's classes and scores, best first: `predict` without the time that evidence takes."""
    found: dict[int, list[tuple[Class, float]]] = {}
    for table in tables(documents):
        scores, places = model.score(batch_of(table, model.lexicon)).tocoo(), table["place"].to_numpy()
        pairs = pl.DataFrame({"place": places[scores.row], "class": scores.col, "score": scores.data})
        found |= {place: [] for place in places.tolist()}
        for place, column, score in cutoff.apply(pairs, "place", "class").iter_rows():
            found[place].append((model.taxonomy.classes[column], round(score, 4)))
    return [found[place] for place in sorted(found)]


def _cutoff(top_k: int | None, given: Cutoff | None, default: Cutoff) -> Cutoff:
    if top_k is None:
        return given or default
    return Cutoff(top_k, given.score, given.fraction) if given else Cutoff(top_k)
