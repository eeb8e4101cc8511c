"""Classes and taxonomies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from kbindex.text.language import UNDETERMINED


@dataclass(frozen=True, slots=True)
class Class:
    """One class. Texts are keyed by language code, and by ``und`` where the file states no language."""

    id: str
    names: Mapping[str, str]
    alternatives: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Other names, and terms that the user adds."""
    descriptions: Mapping[str, str] = field(default_factory=dict)
    parents: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    notation: str | None = None
    senses: tuple[str, ...] = ()
    """Synset ids that the user pins as the meaning of the name."""
    excluded_terms: tuple[str, ...] = ()
    """Words that count against this class."""

    def name(self, language: str | None = None) -> str:
        """The name in `language`, else in English, else the first."""
        first = next(iter(self.names.values()), self.id)
        return self.names.get(language or "en") or self.names.get("en") or first


@dataclass(frozen=True)
class Taxonomy:
    """The classes to sort into. A class's position is its column in every matrix of scores."""

    classes: tuple[Class, ...]
    groups: tuple[Class, ...] = ()
    """Nodes that may be parents but are never assigned: concept schemes, and classes that are excluded."""

    @classmethod
    def of(cls, names: Iterable[str], language: str = UNDETERMINED) -> Self:
        """A flat taxonomy whose ids are its names."""
        return cls(tuple(Class(name, {language: name}) for name in dict.fromkeys(names)))

    def __len__(self) -> int:
        return len(self.classes)

    @cached_property
    def columns(self) -> Mapping[str, int]:
        """The position of each class id."""
        return {class_.id: column for column, class_ in enumerate(self.classes)}
