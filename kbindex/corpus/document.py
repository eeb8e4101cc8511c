"""The thing that gets classified."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Document:
    """A text with an id. It has no labels: those reach a method only as `classifier.Labels`."""

    id: str
    text: str
    title: str = ""
    language: str | None = None
    """A code such as ``de``; detected if missing."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """JSON values that are stored with the document and never classified."""
    problem: str | None = None
    """Why there is no text, for a file that could not be read. It becomes the reason in the output."""
