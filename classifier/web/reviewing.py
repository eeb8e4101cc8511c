"""What the page asks of an index under review: documents, search, the queue and decisions."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from threading import Lock
from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

from classifier.label_files import labels_csv
from classifier.predictions import Label
from classifier.review.review import Review
from classifier.review.store import Decision
from classifier.topic_search import QUERY_CUTOFF, Hit, query
from classifier.web.page import Json, Limit, Offset, labels_json
from classifier.web.project import Project
from kbindex.errors import UserError

logger = logging.getLogger(__name__)


class Classifying:
    """`Review.classify_again` in the background, since it may take longer than a request may."""

    def __init__(self, review: Review) -> None:
        self._review, self._worker, self._lock = review, ThreadPoolExecutor(1), Lock()
        self._latest: Future[Json] | None = None

    def start(self) -> None:
        with self._lock:
            if not self._latest or self._latest.done():
                self._latest = self._worker.submit(self._run)

    def state(self) -> Json:
        latest = self._latest
        return {} if latest is None else latest.result() if latest.done() else {"running": True}

    def _run(self) -> Json:
        try:
            return {"changed": self._review.classify_again()}
        except Exception as error:  # the earlier outcome stays, and the page says why
            logger.error("classifying again failed: %s", error, exc_info=not isinstance(error, UserError))
            return {"error": str(error)}


def review_routes(project: Project, review: Review) -> APIRouter:
    routes = APIRouter(prefix="/api", include_in_schema=False)
    classifying = Classifying(review)

    @routes.get("/progress")
    def progress() -> Json:
        state, outcome, labels = classifying.state(), review.outcome, review.labels
        return {
            "languages": review.index.status(),
            "unlabelled": outcome.documents["reason"].count(),
            "classes_used": outcome.counts["class"].n_unique(),
            "reviewed": len(labels.documents()),
            "pending": review.pending(),
            "classifying": state,
        }

    @routes.post("/classify", status_code=202)
    def classify_again() -> Json:
        classifying.start()
        return progress()

    @routes.get("/documents")
    def documents(
        label: str | None = None, language: str = "", offset: Offset = 0, limit: Limit = 20
    ) -> Json:
        """A class's documents, best first; without a class, those that have no label."""
        outcome = review.outcome
        ranking = outcome.ranking(label, language)
        hits = outcome.hits(label, ranking.slice(offset, limit))
        return {"total": len(ranking), "hits": [hit_json(hit, label) for hit in hits]}

    @routes.get("/search")
    def search(topic: str, sense: Annotated[list[str] | None, Query()] = None, limit: Limit = 20) -> Json:
        answer = query(review.index, topic, senses=sense or (), cutoff=replace(QUERY_CUTOFF, count=limit))
        return {"meaning": asdict(answer.meaning), "hits": [hit_json(hit) for hit in answer.hits]}

    @routes.get("/document")
    def document(id: str) -> Json:
        found, said = review.outcome.assess(id), verdicts(id)
        text, language = found.document, found.document.language or ""
        labels = {label.id: label for label in (*found.labels, *found.runners_up)}
        labels |= {each: Label(each, "", 0.0) for each in said if each not in labels}
        suggested = {label.id for label in found.labels if not label.given}
        return {
            "id": id,
            "title": text.title,
            "text": text.text,
            "language": language,
            "metadata": text.metadata,
            "reason": found.reason,
            "complete": id in review.labels.complete,
            "labels": [
                each | {"assigned": each["id"] in suggested, "verdict": said.get(each["id"])}
                for each in labels_json(project, list(labels.values()), text, language)
            ],
            "neighbours": review.outcome.neighbours(labels.values()),
        }

    @routes.get("/queue")
    def queue(offset: Offset = 0) -> Json:
        waiting = review.queue()
        return {"total": len(waiting), "id": waiting[offset] if offset < len(waiting) else None}

    @routes.post("/decisions")
    def decide(decisions: Annotated[list[Decision], Body(embed=True, max_length=1000)]) -> Json:
        review.decide(*decisions)
        return progress()

    @routes.post("/undo")
    def undo() -> Json:
        return {"undone": list(map(asdict, review.undo())), **progress()}

    @routes.get("/labels.csv")
    def export() -> Response:
        disposition = {"Content-Disposition": 'attachment; filename="labels.csv"'}
        return Response(labels_csv(review.labels), headers=disposition, media_type="text/csv")

    def verdicts(id: str) -> dict[str, str]:
        labels = review.labels
        accepted = dict.fromkeys(labels.of(id), "accept")
        return accepted | dict.fromkeys(labels.rejected.get(id, ()), "reject")

    def hit_json(hit: Hit, label: str | None = None) -> Json:
        return {
            "id": hit.document.id,
            "language": hit.document.language,
            "score": hit.score,
            "title": asdict(hit.title),
            "passage": asdict(hit.passage),
            "verdict": verdicts(hit.document.id).get(label or ""),
        }

    return routes
