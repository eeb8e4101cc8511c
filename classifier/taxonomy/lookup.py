"""Finding a class by whatever a person wrote for it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from classifier.taxonomy.classes import Class

_SPELLINGS: tuple[Callable[[Class], Iterable[str]], ...] = (
    lambda class_: [class_.id],
    lambda class_: class_.names.values(),
    lambda class_: [re.split(r"[/#:]", class_.id)[-1]],
    lambda class_: [class_.notation or ""],
    lambda class_: [term for terms in class_.alternatives.values() for term in terms],
)


class Lookup:
    """Classes by id; else by name in any language, the end of their URI, notation, or alternative name."""

    def __init__(self, classes: Iterable[Class]) -> None:
        self._classes = {class_.id: class_ for class_ in classes}

    def find(self, text: str) -> list[str]:
        """The ids that `text` may mean: none if it is unknown, several if it is ambiguous."""
        if text in self._classes:
            return [text]
        found = next((list(ids[_key(text)]) for ids in self._tables if _key(text) in ids), [])
        return [id for id in found if text in self._classes[id].names.values()] or found

    @cached_property
    def _tables(self) -> list[dict[str, dict[str, None]]]:
        return list(self._build())

    def _build(self) -> Iterator[dict[str, dict[str, None]]]:
        for spellings in _SPELLINGS:
            table: dict[str, dict[str, None]] = {}
            for class_ in self._classes.values():
                for spelling in filter(None, spellings(class_)):
                    table.setdefault(_key(spelling), {})[class_.id] = None
            yield table


def _key(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return " ".join(plain.split()).removesuffix(".")
