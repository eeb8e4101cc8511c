"""What the default method's scores and its own cutoff are worth, with no labels."""

from collections import defaultdict
from dataclasses import replace
from statistics import fmean, median, quantiles

from markdown_table import heading, row
from quality_corpus import Corpora, Corpus

from classifier import Class, Fit, Prediction, Taxonomy, evaluate, predict_indexed

DEEPEST = 10
BANDS = 5
OFF_TOPIC = ("cooking", "fashion", "astrology")
"""Subjects that none of the corpora has a class for."""
REMOVED_CLASSES = 3
CLEARLY_LOWER = 0.1


def cutoff(corpora: Corpora) -> None:
    heading("Own cutoff, micro-F1", "Corpus", "Own cutoff", "Labels a document", "Best k", "Top k", "Ratio")
    for corpus in corpora("debian", "tib-multilabel", "eurlex"):
        _against_top_k(corpus)

    bands = (f"{band / BANDS:.1f}–{(band + 1) / BANDS:.1f}" for band in range(BANDS))
    heading(
        f"Precision by score, of each document's best {DEEPEST} labels (labels)", "Corpus", "Language", *bands
    )
    for corpus in corpora("debian", "tib", "sib200"):
        _precision_by_band(corpus)

    heading("An off-topic class is added", "Corpus", "Class", "Documents that get it")
    for corpus in corpora("debian", "tib", "sib200"):
        for name in OFF_TOPIC:
            more = replace(corpus.taxonomy, classes=(*corpus.taxonomy.classes, Class(name, {"en": name})))
            row(corpus.name, name, _share(corpus, more, name))

    heading("A class's documents are removed", "Corpus", "Class", "Documents that still get it")
    for corpus in corpora("debian", "tib"):
        for class_ in _some_classes(corpus):
            members = _members(corpus, class_)
            rest = replace(corpus, keeps=lambda document, members=members: document.id not in members)
            row(corpus.name, class_.name(), _share(rest, corpus.taxonomy, class_.id))

    heading(
        "A class is removed from the list",
        "Corpus",
        "Class",
        "Its documents with no label",
        "With none, or a top score below the others' lower quartile",
        f"With none, or a top score over {CLEARLY_LOWER} below what they had",
        "Their median top score",
        "The others'",
    )
    for corpus in corpora("debian", "tib"):
        for class_ in _some_classes(corpus):
            _orphans(corpus, class_)


def _against_top_k(corpus: Corpus) -> None:
    fitted = corpus.fit()
    own, ranked = list(predict_indexed(fitted)), list(predict_indexed(fitted, top_k=DEEPEST))

    def f1(predictions: list[Prediction], top_k: int | None = None) -> float:
        return evaluate(predictions, corpus.gold, top_k, at=(1,)).micro.f1

    usual = fmean(map(len, corpus.gold.complete.values()))
    best, k = max((f1(ranked, k), k) for k in range(1, min(DEEPEST, round(2 * usual) + 1) + 1))
    score = f1(own)
    row(corpus.name, score, f"{fmean(len(each.labels) for each in own):.2f}", k, best, score / best)


def _precision_by_band(corpus: Corpus) -> None:
    hits: dict[str, list[list[bool]]] = defaultdict(lambda: [[] for _ in range(BANDS)])
    for each in predict_indexed(corpus.fit(), top_k=DEEPEST):
        for label in each.labels:
            band = min(int(label.score * BANDS), BANDS - 1)
            for group in ("all", each.language):
                hits[group][band].append(label.id in corpus.gold.complete[each.id])
    for group, bands in sorted(hits.items()):
        row(corpus.name, group, *(f"{fmean(band):.2f} ({len(band):,})" if band else "" for band in bands))


def _some_classes(corpus: Corpus) -> list[Class]:
    """Evenly spaced in the classes file, so that none is picked for its result."""
    classes = corpus.taxonomy.classes
    return [classes[number * len(classes) // REMOVED_CLASSES] for number in range(REMOVED_CLASSES)]


def _members(corpus: Corpus, class_: Class) -> set[str]:
    return {id for id, classes in corpus.gold.complete.items() if class_.id in classes}


def _share(corpus: Corpus, taxonomy: Taxonomy, class_id: str) -> str:
    predictions = predict_indexed(corpus.fit(taxonomy=taxonomy))
    return f"{fmean(any(label.id == class_id for label in each.labels) for each in predictions):.1%}"


def _top_scores(fitted: Fit) -> dict[str, float]:
    return {
        each.id: each.labels[0].score if each.labels else 0.0 for each in predict_indexed(fitted, top_k=1)
    }


def _orphans(corpus: Corpus, class_: Class) -> None:
    others = tuple(each for each in corpus.taxonomy.classes if each.id != class_.id)
    fitted, members = corpus.fit(taxonomy=replace(corpus.taxonomy, classes=others)), _members(corpus, class_)
    unlabelled = {each.id for each in predict_indexed(fitted) if not each.labels}
    tops, before = _top_scores(fitted), _top_scores(corpus.fit())
    rest = [score for id, score in tops.items() if id not in members]
    quartile = quantiles(rest)[0]
    row(
        corpus.name,
        class_.name(),
        f"{fmean(id in unlabelled for id in members):.0%}",
        f"{fmean(id in unlabelled or tops[id] < quartile for id in members):.0%}",
        f"{fmean(id in unlabelled or tops[id] < before[id] - CLEARLY_LOWER for id in members):.0%}",
        median(tops[id] for id in members),
        median(rest),
    )
