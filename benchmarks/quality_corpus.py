"""A benchmark corpus, indexed once, and the scores of methods on it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import Any
from unittest.mock import patch

import classifier
import kbindex
from classifier import Fit, Labels, Method, Prediction, Taxonomy
from classifier.auto import method as auto
from classifier.auto.encoder import Encoder
from classifier.auto.sample import ANCHORS, Sample, sample_of
from kbindex import Document, Index, Lexicon

read_taxonomy = cache(classifier.read_taxonomy)


@dataclass(eq=False)
class Corpus:
    folder: Path
    scratch: Path
    keeps: Callable[[Document], bool] = lambda document: True
    lexicon: Lexicon | None = None
    _samples: dict[Encoder | None, Sample] = field(default_factory=dict, init=False)
    _scores: dict[tuple[str, str | None], float] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def has_thesaurus(self) -> bool:
        return not (self.folder / "classes.csv").exists()

    @property
    def top_k(self) -> int:
        return 6 if self.has_thesaurus else 1

    @property
    def taxonomy(self) -> Taxonomy:
        eurovoc = self.folder.parents[1] / "taxonomies/eurovoc.ttl.gz"
        return read_taxonomy(eurovoc if self.has_thesaurus else self.folder / "classes.csv")

    @cached_property
    def documents(self) -> list[Document]:
        return list(filter(self.keeps, kbindex.read_documents(self.folder / "documents.jsonl.gz")))

    @cached_property
    def index(self) -> Index:
        index = kbindex.open_index(mkdtemp(dir=self.scratch), create=True, lexicon=self.lexicon)
        index.add(self.documents)
        return index

    @cached_property
    def gold(self) -> Labels:
        gold = classifier.read_labels(self.folder / "gold.csv", self.taxonomy).complete
        return Labels({each.id: gold[each.id] for each in self.documents if each.id in gold})

    def draws(self, percent: int) -> list[str]:
        return sorted(path.stem for path in self.folder.glob(f"labelled/{percent:02}pct-*.csv"))

    def labels(self, draw: str | None) -> Labels:
        if draw is None:
            return Labels()
        return classifier.read_labels(self.folder / "labelled" / f"{draw}.csv", self.taxonomy)

    def sample(self, index: Index, labels: Labels, encoder: Encoder | None) -> Sample:
        """`sample_of`, remembered. Labels change it only where the corpus is too large to take whole."""
        if len(self.documents) > ANCHORS:
            return sample_of(index, labels, encoder)
        if encoder not in self._samples:
            self._samples[encoder] = sample_of(index, labels, encoder)
        return self._samples[encoder]

    def fit(
        self,
        method: Method | None = None,
        draw: str | None = None,
        *,
        taxonomy: Taxonomy | None = None,
        top_k: int | None = None,
        sample: Sample | None = None,
    ) -> Fit:
        """A fit that skips the evidence, which no score depends on."""
        with patch.object(auto, "sample_of", (lambda *_: sample) if sample else self.sample):
            fitted = classifier.fit(
                self.index, taxonomy or self.taxonomy, self.labels(draw), method=method, top_k=top_k
            )
        return replace(fitted, indexed=_Unexplained(fitted.indexed))

    def measure(self, method: Method, draw: str | None = None, sample: Sample | None = None) -> float:
        fitted = self.fit(method, draw, top_k=self.top_k, sample=sample)
        return self.quality(classifier.predict_indexed(fitted, top_k=self.top_k))

    def score(self, method: Method, draw: str | None = None) -> float:
        """`measure`, remembered for the tables that share a figure."""
        key = repr(method), draw
        if key not in self._scores:
            self._scores[key] = self.measure(method, draw)
        return self._scores[key]

    def quality(self, predictions: Iterable[Prediction]) -> float:
        """Macro-F1, or micro-F1 for a thesaurus, over the documents whose labels were not given."""
        result = classifier.evaluate(predictions, self.gold, at=(1,))
        return (result.micro if self.has_thesaurus else result.macro).f1


@dataclass(frozen=True)
class _Unexplained:
    scorer: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self.scorer, name)

    def explain(self, batch: Any, rows: Any, columns: Any) -> list[tuple[()]]:
        return [()] * len(rows)


Corpora = Callable[..., list[Corpus]]
"""Gives those of the named corpora that the run includes."""
