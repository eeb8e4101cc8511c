"""What a server serves."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from classifier.method import Model
from classifier.review.outcome import column_of_class
from classifier.review.review import Review
from classifier.taxonomy.classes import Class
from kbindex.errors import UserError
from kbindex.senses import PIVOT
from kbindex.text.language import UNDETERMINED, language_code


@dataclass(frozen=True, eq=False)
class Project:
    source: Review | Model
    """A model alone can only label new text."""
    id: str = "default"
    name: str = "kbclassify"
    label_language: str | None = None
    """The language of class names, unless a request asks for another."""
    started: datetime = field(default_factory=lambda: datetime.now(UTC))

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]*", self.id):
            raise UserError(f"{self.id!r} cannot be part of a URL; make --project of letters, digits and -")
        self.language(None)

    @property
    def review(self) -> Review | None:
        return self.source if isinstance(self.source, Review) else None

    @property
    def model(self) -> Model:
        return self.source.outcome.fitted.model if isinstance(self.source, Review) else self.source

    @property
    def modified(self) -> datetime:
        return self.review.outcome.finished if self.review else self.started

    @cached_property
    def languages(self) -> list[str]:
        """Those of the class names, English first."""
        codes = {code for class_ in self.model.taxonomy.classes for code in class_.names}
        return sorted(codes, key=lambda code: (code != PIVOT, code == UNDETERMINED, code)) or [UNDETERMINED]

    def language(self, asked: str | None) -> str:
        """The language to name classes in. Names of unstated language serve for any."""
        code = language_code(asked or self.label_language or self.languages[0])
        if code not in self.languages and UNDETERMINED not in self.languages:
            raise UserError(f"no class has a name in {code!r}; choose from {', '.join(self.languages)}")
        return code

    def class_(self, id: str) -> Class:
        return self.model.taxonomy.classes[column_of_class(self.model.taxonomy, id)]

    def class_name(self, id: str) -> str:
        return self.class_(id).name(self.language(None))
