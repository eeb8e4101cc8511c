"""What a user has said about documents."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Labels:
    """Class ids by document id.

    >>> Labels({"d1": ("energy",)}, rejected={"d2": ("sport",)}).complete["d1"]
    ('energy',)
    """

    complete: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Fully labelled documents: they have these classes and no others."""
    accepted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Classes that a document has, saying nothing of its others."""
    rejected: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Classes that a document does not have."""

    def of(self, document: str) -> tuple[str, ...]:
        """The classes that a document is known to have."""
        return self.complete.get(document, self.accepted.get(document, ()))

    def confirmed(self) -> list[str]:
        """The documents that are fully labelled or have an accepted class."""
        return list({**self.complete, **self.accepted})

    def documents(self) -> list[str]:
        """Those about which anything was said."""
        return list({**self.complete, **self.accepted, **self.rejected})
