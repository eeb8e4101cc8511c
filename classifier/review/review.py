"""Look at results, correct them, and classify again: all that the review page does."""

import logging
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import get_args

import polars as pl

from classifier.classification import fit
from classifier.label_files import check_labels
from classifier.labels import Labels
from classifier.method import Method
from classifier.review.outcome import Outcome
from classifier.review.store import Decision, DecisionStore, Verdict, with_decisions
from classifier.taxonomy.classes import Taxonomy
from kbindex.errors import UserError
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import Index

logger = logging.getLogger(__name__)


class Review:
    """An index, classified with some `labels` and the `decisions` in a file. Threads may share it."""

    outcome: Outcome
    """The latest classification."""
    labels: Labels
    """The labels given at the start, corrected by every decision so far."""

    def __init__(
        self,
        index: Index,
        taxonomy: Taxonomy,
        decisions: Path | str,
        labels: Labels | None = None,
        *,
        method: Method | None = None,
        top_k: int | None = None,
    ) -> None:
        self.index, self.taxonomy = index, taxonomy
        self.store = DecisionStore(decisions)
        self._method, self._top_k = method, top_k
        self._ids = frozenset(index.ids()["id"])
        self._given = check_labels(labels, self._ids, taxonomy) if labels else Labels()
        self._deciding, self._classifying = Lock(), Lock()
        if foreign := self._read_decisions():
            news = f"{foreign:,} decisions are about other documents or classes; they are kept, and not used"
            logger.warning("%s: %s", decisions, news)
        self.outcome = self._classify()

    def decide(self, *decisions: Decision) -> None:
        """Store decisions as one step. Other documents' labels change with `classify_again`."""
        for decision in decisions:
            if decision.verdict not in get_args(Verdict):
                raise UserError(f"{decision.verdict!r} is no verdict; use {', '.join(get_args(Verdict))}")
            if (decision.label is None) != (decision.verdict == "complete"):
                raise UserError("name a class with accept, reject and withdraw, and none with complete")
            self.outcome.place(decision.document)
            if decision.label is not None:
                self.outcome.column(decision.label)
        with self._deciding:
            self.store.record(decisions)
            self._read_decisions()

    def undo(self) -> Sequence[Decision]:
        """Take back the last step, even one from before a restart, and give its decisions."""
        with self._deciding:
            undone = self.store.undo()
            self._read_decisions()
        return undone

    def classify_again(self) -> int:
        """Learn from the decisions so far, and say how many documents have other labels now."""
        with self._classifying:
            earlier, self.outcome = self.outcome, self._classify()
            return self.outcome.changes_since(earlier)

    def queue(self) -> pl.Series:
        """The ids of the documents that have no confirmed label yet, most worth reviewing first."""
        ids = self.outcome.documents["id"]
        return ids.filter(~ids.is_in(self.labels.confirmed()))

    def pending(self) -> int:
        """How many documents have decisions that `outcome` does not know of."""
        now, then = vars(self.labels), vars(self.outcome.fitted.labels)
        return len({id_ for part in now for id_, _ in now[part].items() ^ then[part].items()})

    def _classify(self) -> Outcome:
        fitted = fit(self.index, self.taxonomy, self.labels, method=self._method, top_k=self._top_k)
        return Outcome.of(fitted, Cutoff(self._top_k) if self._top_k else None)

    def _read_decisions(self) -> int:
        """Bring `labels` up to date, and count the decisions that do not apply."""
        stored, classes = self.store.decisions(), self.taxonomy.columns
        # "These and no others" was said of another list of classes, if one of "these" is not in ours.
        strays = {each.document for each in stored if each.verdict == "accept" and each.label not in classes}
        usable = [
            each
            for each in stored
            if each.document in self._ids
            and (each.document not in strays if each.label is None else each.label in classes)
        ]
        self.labels = with_decisions(self._given, usable)
        return len(stored) - len(usable)
