"""One classification of a whole index, kept small: evidence is worked out for what is being looked at."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from classifier.decisions import decide
from classifier.highlighting import PASSAGE_LENGTH
from classifier.meaning import Meaning
from classifier.method import Fit, Scorer
from classifier.predictions import Evidence, Label
from classifier.review.queue import links_among, review_order
from classifier.taxonomy.classes import Taxonomy
from classifier.topic_search import Hit, hits_of
from kbindex.arrays import Ints, best_columns, row_maxima
from kbindex.corpus.document import Document
from kbindex.errors import UserError
from kbindex.index.batch import Batch, batch_of, tables
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import all_batches
from kbindex.parallel import in_parallel
from kbindex.progress import track

RUNNERS_UP = 3
"""Classes below the cutoff that a reviewer is offered."""

_DOCUMENTS = pl.Schema(
    {
        "place": pl.Int64(),
        "id": pl.String(),
        "language": pl.String(),
        "reason": pl.String(),
        "best": pl.Float32(),
        "class": pl.Int32(),
    }
)
_PAIRS = pl.Schema({"place": pl.Int64(), "language": pl.String(), "class": pl.Int32(), "score": pl.Float64()})


class NotFound(UserError):
    """No document or class has the id."""


def column_of_class(taxonomy: Taxonomy, class_id: str) -> int:
    if class_id not in taxonomy.columns:
        raise NotFound(f"there is no class {class_id!r}")
    return taxonomy.columns[class_id]


@dataclass(frozen=True)
class Assessment:
    """What the classifier makes of one document."""

    document: Document
    labels: tuple[Label, ...]
    runners_up: tuple[Label, ...]
    reason: str | None
    """Why there is no label."""


@dataclass(frozen=True, eq=False)
class Outcome:
    fitted: Fit
    documents: pl.DataFrame
    """``place``, ``id``, ``language`` and the ``reason`` for having no label, most worth reviewing first."""
    pairs: pl.DataFrame
    """``place``, ``language``, ``class`` (a column) and ``score`` of every label, best first."""
    meanings: Mapping[str, Meaning]
    """By class id."""
    finished: datetime = field(default_factory=lambda: datetime.now(UTC))

    @classmethod
    def of(cls, fitted: Fit, cutoff: Cutoff | None = None) -> Self:
        index, model = fitted.index, fitted.model
        decided = in_parallel(partial(_decide, fitted, cutoff or fitted.indexed.cutoff), all_batches(index))
        parts = [(_DOCUMENTS.to_frame(), _PAIRS.to_frame()), *track(decided, "Labelling", "batches")]
        table, pairs = map(pl.concat, zip(*parts, strict=True))
        labelled = table["id"].is_in(fitted.labels.confirmed()).to_numpy()
        best, classes = table["best"].to_numpy(), table["class"].to_numpy()
        return cls(
            fitted,
            table.drop("best", "class")[
                review_order(best, classes, links_among(fitted, table["id"]), labelled)
            ],
            pairs.sort("score", "place", "class", descending=[True, False, False]),
            {meaning.id: meaning for meaning in model.meanings(list(index.status()))},
        )

    @cached_property
    def counts(self) -> pl.DataFrame:
        """``class``, ``language`` and the number of ``documents``, where there are any."""
        return self.pairs.group_by("class", "language").len("documents").sort("class", "language")

    def column(self, class_id: str) -> int:
        return column_of_class(self.fitted.model.taxonomy, class_id)

    def place(self, document_id: str) -> int:
        found = self.documents["place"].filter(self.documents["id"] == document_id)
        if found.is_empty():
            raise NotFound(f"there is no document {document_id!r}")
        return int(found[0])

    def ranking(self, class_id: str | None, language: str | None = None) -> pl.DataFrame:
        """``place`` and ``score`` of a class's documents, best first; for None, of those with no label."""
        if class_id is None:
            found = self.documents.drop_nulls("reason").with_columns(score=0.0).sort("place")
        else:
            found = self.pairs.filter(pl.col("class") == self.column(class_id))
        return (found.filter(language=language) if language else found).select("place", "score")

    def hits(self, class_id: str | None, ranking: pl.DataFrame) -> tuple[Hit, ...]:
        """Some rows of a class's `ranking`, with their evidence."""

        def explain(batch: Batch) -> list[tuple[Evidence, ...]]:
            if class_id is None:
                return [()] * len(batch)
            column, scorer = self.column(class_id), self.fitted.indexed
            rows = np.flatnonzero(scorer.score(batch)[:, [column]].toarray())
            found = scorer.explain(batch, rows, np.full(len(rows), column)) if len(rows) else []
            evidence = dict(zip(rows.tolist(), found, strict=True))
            return [evidence.get(row, ()) for row in range(len(batch))]

        scores = dict(ranking.iter_rows())
        documents, batches = self._read(ranking["place"].sort().to_numpy())
        hits: dict[int, Hit] = {}
        for batch in batches:
            hits |= hits_of(documents, scores, batch, explain(batch))
        return tuple(hits[place] for place in scores)

    def assess(self, document_id: str) -> Assessment:
        """A document with its labels, the classes that came next, and the evidence for each."""
        scorer, place = self.fitted.indexed, self.place(document_id)
        documents, (batch,) = self._read(np.array([place]))
        row = scorer.score(batch)
        scores = {int(column): float(score) for column, score in zip(row.indices, row.data, strict=True)}
        kept = dict(self.pairs.filter(place=place).select("class", "score").iter_rows())
        others = sorted((each for each in scores if each not in kept), key=lambda each: (-scores[each], each))
        others = [column for column in others[:RUNNERS_UP] if scores[column] > 0]
        columns = [column for column in (*kept, *others) if scores.get(column)]
        found = scorer.explain(batch, np.zeros(len(columns), int), np.array(columns, int)) if columns else []
        evidence = dict(zip(columns, found, strict=True))
        given = self.fitted.labels.of(document_id)

        def label(column: int) -> Label:
            class_ = self.fitted.model.taxonomy.classes[column]
            score = kept[column] if column in kept else round(scores[column], 4)
            return Label(class_.id, class_.name(), score, evidence.get(column, ()), class_.id in given)

        reason = self.documents.filter(place=place)["reason"].item()
        return Assessment(documents[place], tuple(map(label, kept)), tuple(map(label, others)), reason)

    def neighbours(self, labels: Iterable[Label]) -> dict[str, str]:
        """The title, or else the opening, of each similar document in the labels' evidence, by id."""
        ids = [each.text for label in labels for each in label.evidence if each.kind == "neighbour"]
        places = self.documents.filter(pl.col("id").is_in(ids))["place"].sort().to_numpy()
        found = self.fitted.index.documents(places) if len(places) else []
        return {each.id: each.title or each.text[:PASSAGE_LENGTH] for each in found}

    def changes_since(self, earlier: "Outcome") -> int:
        """How many documents have other labels now."""
        both = pl.concat([each.pairs.select("place", "class") for each in (self, earlier)])
        return both.filter(both.is_unique())["place"].n_unique()

    def _read(self, places: Ints) -> tuple[dict[int, Document], list[Batch]]:
        """A few documents, analysed anew: the index's own batches would bring thousands of unused terms."""
        index = self.fitted.index
        documents = index.documents(places)
        placed = (table.with_columns(place=places[table["place"].to_numpy()]) for table in tables(documents))
        batches = [batch_of(table, index.lexicon) for table in placed]
        return dict(zip(places.tolist(), documents, strict=True)), batches


def _decide(fitted: Fit, cutoff: Cutoff, batch: Batch) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A batch's documents, each with its ``best`` score and that ``class``, and its pairs."""
    scores, columns = fitted.indexed.score(batch), fitted.model.taxonomy.columns
    found = decide(batch, fitted.model, _Scored(fitted.indexed, scores), cutoff, fitted.labels)
    tops = zip(found, row_maxima(scores).tolist(), best_columns(scores).tolist(), strict=True)
    documents = [(place, each.id, each.language, each.reason, *top) for (place, each), *top in tops]
    pairs = [
        (place, each.language, columns[label.id], label.score)
        for place, each in found
        for label in each.labels
    ]
    return pl.DataFrame(documents, _DOCUMENTS, orient="row"), pl.DataFrame(pairs, _PAIRS, orient="row")


@dataclass(frozen=True, eq=False)
class _Scored:
    """One batch's scores, without the cost of evidence."""

    scorer: Scorer
    scores: sparse.csr_array

    @property
    def cutoff(self) -> Cutoff:
        return self.scorer.cutoff

    def score(self, batch: Batch) -> sparse.csr_array:
        return self.scores

    def explain(self, batch: Batch, rows: Ints, columns: Ints) -> list[tuple[Evidence, ...]]:
        return [()] * len(rows)

    def reason(self, language: str) -> str:
        return self.scorer.reason(language)
