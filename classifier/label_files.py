"""Reading labels, and matching them to the classes and documents that exist."""

import csv
import io
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path

from classifier.labels import Labels
from classifier.taxonomy.classes import Taxonomy
from classifier.taxonomy.lookup import Lookup
from kbindex.corpus.reading import read_documents
from kbindex.corpus.records import Columns
from kbindex.corpus.reports import counted
from kbindex.corpus.tables import as_cell
from kbindex.errors import UserError

logger = logging.getLogger(__name__)

_DECISIONS = {"": "", "accept": "accept", "accepted": "accept", "reject": "reject", "rejected": "reject"}
_NO_CLASS = "none"


def read_labels(path: Path | str, taxonomy: Taxonomy | None = None, columns: Columns | None = None) -> Labels:
    """Read ``id,label`` rows, or the labels inside any file or folder of documents.

    A row whose ``decision`` is ``accept`` or ``reject`` speaks of its one pair; the last such row counts.
    One with ``none`` and no label says that the document has no class.
    With a `taxonomy`, names become class ids, and labels for other classes are reported and left out.
    """
    complete: dict[str, list[str]] = {}
    decided: dict[tuple[str, str], tuple[str, str]] = {}
    ids = None if taxonomy is None else _class_matcher(taxonomy, str(path))
    blank: dict[str, None] = {}
    corpus = read_documents(path, columns=columns)
    for document, labels, decision in corpus.records("label"):
        if decision.casefold() == _NO_CLASS and not labels:
            complete.setdefault(document.id, [])
            continue
        verdict = _DECISIONS.get(decision.casefold())
        if verdict is None:
            raise UserError(f"{path}, document {document.id!r}: write accept or reject, not {decision!r}")
        if not labels:
            blank[document.id] = None
        elif verdict and ids:
            decided.update({(document.id, id): (id, verdict) for label in labels for id in ids(label)})
        elif verdict:
            decided.update({(document.id, label.casefold()): (label, verdict) for label in labels})
        else:
            complete.setdefault(document.id, []).extend(labels)
    if not complete and not decided and blank:
        raise UserError(f"{path}: holds no labels; give a table with the columns id and label")
    if not complete and not decided:
        logger.warning("%s: holds no labels", path)
    decided_on = {id for id, _ in decided}
    if unlabelled := [id for id in blank if id not in complete and id not in decided_on]:
        logger.warning("%s: no label for %s, taken as unlabelled", path, counted(unlabelled, "document"))
    pairs: dict[str, dict[str, list[str]]] = {"accept": {}, "reject": {}}
    for (id, _), (label, verdict) in decided.items():
        pairs[verdict].setdefault(id, []).append(label)
    found = _settled(complete, pairs["accept"], pairs["reject"])
    return found if taxonomy is None else check_labels(found, taxonomy=taxonomy, source=str(path))


def labels_csv(labels: Labels) -> str:
    """The table that `read_labels` reads back as these labels."""
    rows = [(id, "", _NO_CLASS) for id, classes in labels.complete.items() if not classes]
    for decision, part in zip(("", "accept", "reject"), _parts(labels), strict=True):
        rows += [(id, label, decision) for id, classes in part.items() for label in classes]
    text = io.StringIO()
    csv.writer(text).writerows(map(as_cell, row) for row in [("id", "label", "decision"), *rows])
    return text.getvalue()


def check_labels(
    labels: Labels,
    documents: Iterable[str] | None = None,
    taxonomy: Taxonomy | None = None,
    source: str = "labels",
) -> Labels:
    """The labels that fit these document ids and classes. A warning counts the others and gives examples.

    It is an error if there are labels and none fits. `source` names the labels in messages.
    """
    if taxonomy is not None:
        labels = match_classes(labels, taxonomy, source)
        unknown = [label for label in _classes_in(labels) if label not in taxonomy.columns]
        kept = _mapped(labels, classes=lambda label: [label] * (label in taxonomy.columns))
        problem = counted(unknown, "unknown or excluded class", "unknown or excluded classes")
        _report(source, unknown and problem, labels, kept, "use the ids or names of --classes")
        labels = kept
    if documents is not None:
        known = set(documents)
        labels = match_documents(labels, known)
        unknown = [id for id in labels.documents() if id not in known]
        kept = _mapped(labels, document=lambda id: id if id in known else None)
        remedy = f"use the documents' ids, such as {min(known, default='d1')!r}"
        _report(source, unknown and counted(unknown, "unknown document"), labels, kept, remedy)
        labels = kept
    return labels


def match_classes(labels: Labels, taxonomy: Taxonomy, source: str = "labels") -> Labels:
    """Replace class names by ids, and split cells that list several. Unknown labels stay as they are."""
    return _mapped(labels, classes=_class_matcher(taxonomy, source))


def _class_matcher(taxonomy: Taxonomy, source: str) -> Callable[[str], list[str]]:
    lookup = Lookup(taxonomy.classes)

    @cache
    def ids(label: str) -> list[str]:
        found = lookup.find(label)
        if len(found) > 1:
            raise UserError(f"{source}: {label!r} names {counted(found, 'class', 'classes')}; write the id")
        if found:
            return found
        for separator in (r"[|;\n]", ","):
            parts = [part.strip() for part in re.split(separator, label) if part.strip()]
            matched = [bool(lookup.find(part)) for part in parts]
            if parts not in ([], [label]) and (all(matched) or separator != ","):  # names hold commas
                return [id for part in parts for id in ids(part)]
        return [label]

    return ids


def match_documents(labels: Labels, known: set[str]) -> Labels:
    """Let ``report`` or ``report.pdf`` stand for ``2024/report.pdf``, where only one file fits."""
    if known.issuperset(labels.documents()):
        return labels
    files: dict[str, str | None] = {}
    for id in known:
        if file := re.fullmatch(r"((?:.*/)?([^/]+))(\.[A-Za-z]\w{1,7})", id):
            for short in {file[1], file[2], file[2] + file[3]}:
                files[short] = None if short in files else id
    return _mapped(labels, document=lambda id: id if id in known else files.get(id.replace("\\", "/")) or id)


def _report(source: str, problem: object, before: Labels, after: Labels, remedy: str) -> None:
    if problem and not _pairs(after):
        raise UserError(f"{source}: every label is for {problem}; {remedy}")
    if problem:
        lost = _pairs(before) - _pairs(after)
        logger.warning(
            "%s: left out %s of %s labels, for %s", source, f"{lost:,}", f"{_pairs(before):,}", problem
        )


def _parts(labels: Labels) -> tuple[Mapping[str, tuple[str, ...]], ...]:
    return labels.complete, labels.accepted, labels.rejected


def _pairs(labels: Labels) -> int:
    return sum(len(classes) for part in _parts(labels) for classes in part.values())


def _classes_in(labels: Labels) -> dict[str, None]:
    return {label: None for part in _parts(labels) for classes in part.values() for label in classes}


def _mapped(
    labels: Labels,
    document: Callable[[str], str | None] = lambda id: id,
    classes: Callable[[str], list[str]] = lambda label: [label],
) -> Labels:
    parts: list[dict[str, list[str]]] = [{}, {}, {}]
    for mapped, part in zip(parts, _parts(labels), strict=True):
        for id, old in part.items():
            new = [class_ for label in old for class_ in classes(label)]
            if (new or not old) and (target := document(id)) is not None:
                mapped.setdefault(target, []).extend(new)
    _, accepted, rejected = parts
    # Labels keep no order of rows, which could settle spellings that only now turn out to be one pair.
    if torn := [id for id, classes in accepted.items() if not set(classes).isdisjoint(rejected.get(id, ()))]:
        problem = f"a label is both accepted and rejected for {counted(torn, 'document')}"
        logger.warning("%s, and counts as rejected; spell its id and label alike in each row", problem)
    return _settled(*parts)


def _settled(
    complete: dict[str, list[str]], accepted: dict[str, list[str]], rejected: dict[str, list[str]]
) -> Labels:
    """Decisions about a fully labelled document correct its labels."""

    def kept(id: str, classes: list[str]) -> tuple[str, ...]:
        return tuple(label for label in dict.fromkeys(classes) if label not in rejected.get(id, ()))

    return Labels(
        {id: kept(id, classes + accepted.get(id, [])) for id, classes in complete.items()},
        {id: rest for id, classes in accepted.items() if id not in complete and (rest := kept(id, classes))},
        {id: tuple(dict.fromkeys(classes)) for id, classes in rejected.items()},
    )
