"""What classification gives."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Evidence:
    """One reason for a label."""

    kind: Literal["word", "neighbour", "encoder"]
    text: str
    """A word as the document spells it, a similar document's id, or the encoder's name."""
    weight: float
    """How much it added to the label, comparable within one label."""
    concept: str | None = None
    """The id of the synset that the word counted through, if any."""
    via: str | None = None
    """That synset's name, or the class's own term that the word matched."""


@dataclass(frozen=True, slots=True)
class Label:
    id: str
    name: str
    score: float
    evidence: tuple[Evidence, ...] = ()
    given: bool = False
    """Whether the user supplied or accepted this label."""


@dataclass(frozen=True, slots=True)
class Prediction:
    """A document's labels, best first."""

    id: str
    language: str
    labels: tuple[Label, ...]
    reason: str | None = None
    """Why there is no label."""
    given: bool = False
    """Whether the user labelled the document fully. Evaluation leaves it out."""
    title: str = field(default="", compare=False)
    """The document's title, to show beside its labels. Output files leave it out."""
