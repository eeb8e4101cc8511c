"""What the page asks of any project: its classes, and labels for pasted text."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cache
from typing import Annotated, Any

import polars as pl
from fastapi import APIRouter, Body, Query

from classifier.classification import predict
from classifier.highlighting import highlight
from classifier.meaning import Meaning
from classifier.predictions import Label
from classifier.review.outcome import RUNNERS_UP
from classifier.web.annif import Text
from classifier.web.project import Project
from kbindex.corpus.document import Document
from kbindex.text.tokens import fold, unaccented

Json = dict[str, Any]
Offset = Annotated[int, Query(ge=0, le=2**31 - 1)]
Limit = Annotated[int, Query(ge=1, le=1000)]


def page_routes(project: Project) -> APIRouter:
    routes = APIRouter(prefix="/api", include_in_schema=False)

    @cache
    def listing() -> pl.DataFrame:
        classes = project.model.taxonomy.classes
        alternatives = [[name for names in each.alternatives.values() for name in names] for each in classes]
        words = [
            " ".join([each.id, each.notation or "", *each.names.values(), *others])
            for each, others in zip(classes, alternatives, strict=True)
        ]
        names = pl.Series([project.class_name(each.id) for each in classes])
        columns = {"id": [each.id for each in classes], "name": names, "key": _plain(names)}
        return pl.DataFrame({**columns, "words": _plain(pl.Series(words))}).with_row_index("class")

    @cache
    def saved_meanings() -> dict[str, Meaning]:
        return {each.id: each for each in project.model.meanings(list(project.model.lexicon.languages))}

    @routes.get("/classes")
    def classes(words: str = "", language: str = "", offset: Offset = 0, limit: Limit = 50) -> Json:
        """The classes that have these words in any name: those that start with them, then the largest."""
        wanted, found = _plain(pl.Series([words]))[0], listing()
        for word in set(wanted.split()):
            found = found.filter(pl.col("words").str.contains(word, literal=True))
        counts = pl.DataFrame(schema={"class": pl.UInt32, "language": pl.String, "documents": pl.UInt32})
        if project.review:
            counts = project.review.outcome.counts.cast({"class": pl.UInt32})
        counts = counts.filter(language=language) if language else counts
        totals = counts.group_by("class").agg(
            pl.col("documents").sum(), languages=pl.struct("language", "documents")
        )
        key = pl.col("key")
        ranked = (
            found.join(totals, "class", "left")
            .with_columns(pl.col("documents").fill_null(0), pl.col("languages").fill_null([]))
            .sort(key != wanted, ~key.str.starts_with(wanted), -pl.col("documents").cast(int), key, "class")
        )
        shown = ranked.slice(offset, limit).select("id", "name", "documents", "languages")
        return {"total": len(ranked), "largest": totals["documents"].max() or 0, "classes": shown.to_dicts()}

    @routes.get("/class")
    def one_class(id: str) -> Json:
        class_, taxonomy = project.class_(id), project.model.taxonomy
        meanings = project.review.outcome.meanings if project.review else saved_meanings()

        def named(ids: Iterable[str]) -> list[Json]:
            return [
                {"id": each, "name": project.class_name(each)} for each in ids if each in taxonomy.columns
            ]

        return {
            "id": id,
            "name": project.class_name(id),
            "names": class_.names,
            "description": class_.descriptions.get(project.language(None))
            or next(iter(class_.descriptions.values()), None),
            "parents": named(class_.parents),
            "children": named(each.id for each in taxonomy.classes if id in each.parents),
            "meaning": asdict(meanings[id]),
        }

    @routes.post("/text")
    def label_text(text: Annotated[Text, Body(embed=True)]) -> Json:
        model, document = project.model, Document("", text)
        (decided,) = predict(model, [document])
        (ranked,) = predict(model, [document], top_k=len(decided.labels) + RUNNERS_UP)
        language = decided.language
        labels = labels_json(project, ranked.labels, document, language)
        return {
            "title": "",
            "text": text,
            "language": language,
            "reason": decided.reason,
            "neighbours": project.review.outcome.neighbours(ranked.labels) if project.review else {},
            "labels": [each | {"assigned": rank < len(decided.labels)} for rank, each in enumerate(labels)],
        }

    return routes


def labels_json(project: Project, labels: Sequence[Label], document: Document, language: str) -> list[Json]:
    """Labels, with where the evidence of each stands in the document."""
    count, evidence = len(labels), [label.evidence for label in labels]
    marked = highlight([document.title] * count + [document.text] * count, language, 2 * evidence)
    return [
        asdict(label)
        | {"name": project.class_name(label.id), "title_marks": title.marks, "marks": text.marks}
        for label, title, text in zip(labels, marked[:count], marked[count:], strict=True)
    ]


def _plain(texts: pl.Series) -> pl.Series:
    """Without case and accents, as people type in a hurry."""
    return unaccented(fold(texts))
