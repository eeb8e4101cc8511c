"""What a method is."""

from dataclasses import dataclass
from typing import Protocol

from scipy import sparse

from classifier.labels import Labels
from classifier.meaning import Meaning
from classifier.predictions import Evidence
from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import Ints
from kbindex.index.batch import Batch
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import Index
from kbindex.kb.lexicon import Lexicon


class Scorer(Protocol):
    @property
    def cutoff(self) -> Cutoff:
        """Which of a document's scores become labels, unless the user decides."""

    def score(self, batch: Batch) -> sparse.csr_array:
        """Documents × classes, from 0 to 1. Only a document's better classes need be there."""

    def explain(self, batch: Batch, rows: Ints, columns: Ints) -> list[tuple[Evidence, ...]]:
        """The evidence for each pair of a document and a class."""

    def reason(self, language: str) -> str:
        """What to tell the user of a document that has no score at all."""


class Model(Scorer, Protocol):
    """Scores any batch, new text included, without the corpus."""

    @property
    def taxonomy(self) -> Taxonomy: ...

    @property
    def lexicon(self) -> Lexicon: ...

    def meanings(self, languages: list[str]) -> list[Meaning]:
        """How each class is understood in these languages."""


@dataclass(frozen=True, eq=False)
class Fit:
    """A method fitted to an index."""

    index: Index
    labels: Labels
    model: Model
    indexed: Scorer
    """Scores the index's own documents, with the steps that need the whole corpus."""


class Method(Protocol):
    """A method's settings."""

    def fit(self, index: Index, taxonomy: Taxonomy, labels: Labels, top_k: int | None) -> Fit:
        """`top_k` is the number of labels that each document will be asked for, if that is fixed."""
