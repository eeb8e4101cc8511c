"""Rows and JSON objects as documents: which field is the id, the title, the text, the labels."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from kbindex.corpus.document import Document
from kbindex.corpus.tables import URIS, as_text, column_key
from kbindex.errors import UserError
from kbindex.text.language import UNDETERMINED, language_code, language_names

USUAL_NAMES = {
    "id": "id document_id doc_id docid documentid article_id record_id identifier celex_id celex key "
    "document_no doc document filename file_name file uri url",
    "title": "title headline heading titel titre titolo titulo",
    "text": "text full_text fulltext body content contents abstract description summary article "
    "sentence message inhalt texte contenu testo texto contenido",
    "language": "language lang language_code locale sprache langue lingua idioma",
    "label": "label labels label_id class classes class_id subject_uris subjects subject category "
    "categories topic topics tag tags gold eurovoc eurovoc_concepts klasse kategorie classe categorie "
    "categoria clase",
    "decision": "decision",
}
"""For each role, the field names that fill it, best first."""
_RANKS = {role: {key: rank for rank, key in enumerate(keys.split())} for role, keys in USUAL_NAMES.items()}

NOT_GIVEN = ("", "-", "?", "na", "n/a", "#n/a", "n.a.", "<na>", "nan", "null", "none", "unknown")
"""How R, pandas, Excel and people write a missing language. It is likelier than Nauruan (na) or Min Nan."""
_NUMBERED = re.compile(r"(.+?)_?\d+")


class Record(NamedTuple):
    """A document and what its file says of it. Only `classifier.read_labels` looks at the latter."""

    document: Document
    labels: tuple[str, ...] = ()
    decision: str = ""


@dataclass(frozen=True)
class Columns:
    """The names of a table's columns, or of JSON fields, where they are not the usual ones."""

    id: str | None = None
    title: str | None = None
    text: tuple[str, ...] = ()
    """Several are joined as paragraphs."""
    language: str | None = None
    label: str | None = None

    @cached_property
    def named(self) -> Mapping[str, tuple[str, ...]]:
        single = {"id": self.id, "title": self.title, "language": self.language, "label": self.label}
        named = {role: (name,) for role, name in single.items() if name}
        return named | ({"text": self.text} if self.text else {})

    def knows(self, name: str) -> bool:
        key = _usual_key(name)
        return column_key(name) in self._named_keys or any(key in ranks for ranks in _RANKS.values())

    @cached_property
    def _named_keys(self) -> set[str]:
        return {column_key(name) for names in self.named.values() for name in names}

    def roles(self, fields: Iterable[str]) -> dict[str, list[str]]:
        """The fields that fill each role."""
        keys = {field: column_key(field) for field in fields}
        roles = {}
        for role, usual in self.usual(keys).items():
            named = [f for name in self.named.get(role, ()) for f in keys if keys[f] == column_key(name)]
            alike = [f for f in usual if role == "label" and _usual_key(f) == _usual_key(usual[0])]
            roles[role] = named or alike or usual[:1]
        if not (roles["text"] or roles["title"]) and [keys[field] for field in roles["id"]] == ["document"]:
            roles["text"] = [] if roles["label"] else roles.pop("id")  # beside a label, it names the document
        return {"id": []} | roles

    def usual(self, fields: Iterable[str]) -> dict[str, list[str]]:
        """For each role, the fields with a usual name that no option claims, best first."""
        free = {field: _usual_key(field) for field in fields if column_key(field) not in self._named_keys}
        return {
            role: sorted((field for field in free if free[field] in ranks), key=lambda f: ranks[free[f]])
            for role, ranks in _RANKS.items()
        }


def _usual_key(name: str) -> str:
    """A field's key, without the number of a label column.

    >>> _usual_key("Label 2"), _usual_key("topic3"), _usual_key("id2")
    ('label', 'topic', 'id2')
    """
    key = column_key(name)
    numbered = _NUMBERED.fullmatch(key)
    return numbered[1] if numbered and numbered[1] in _RANKS["label"] else key


def record_maker(fields: Iterable[str], columns: Columns) -> Callable[[Mapping[str, Any], str], Record]:
    """A function from a row with these fields, and an id for it if it has none, to its record."""
    fields = list(fields)
    roles = columns.roles(fields)
    taken = {field for chosen in roles.values() for field in chosen}
    rest = [f for f in fields if f and f not in taken and _usual_key(f) not in _RANKS["label"]]
    spare = {role: columns.usual(rest)[role] for role in ("title", "text") if role not in columns.named}

    def make(row: Mapping[str, Any], unnamed: str) -> Record:
        def value(role: str) -> str:
            if texts := [text for field in roles[role] if (text := as_text(row[field]))]:
                return "\n\n".join(texts)
            for field in spare.get(role, ()):
                if text := as_text(row[field]):
                    metadata.pop(field, None)
                    return text
            return ""

        for field in roles["id"]:
            if _is_several(row[field]):
                raise ValueError(
                    f"the id {field!r} is a list or object; write one value, or give --id-column"
                )
        metadata = {field: row[field] for field in rest if row[field] != ""}
        if isinstance(metadata.get("metadata"), dict):
            nested = metadata.pop("metadata").items()
            metadata |= {key: item for key, item in nested if _usual_key(key) not in _RANKS["label"]}
        language = stated_language(value("language"))
        document = Document(value("id") or unnamed, value("text"), value("title"), language, metadata)
        labels = [label for field in roles["label"] for label in labels_in(row[field])]
        return Record(document, tuple(labels), value("decision"))

    return make


def _is_several(value: Any) -> bool:
    """MongoDB exports one id as ``{"$oid": ...}``."""
    return isinstance(value, list) or (isinstance(value, dict) and list(value) != ["$oid"])


def labels_in(value: Any) -> list[str]:
    """The labels in a cell or JSON value.

    >>> labels_in("<http://a/1> <http://a/2>"), labels_in([{"uri": "http://a/1"}, "civil law"])
    (['http://a/1', 'http://a/2'], ['http://a/1', 'civil law'])
    """
    if isinstance(value, list):
        return [label for item in value for label in labels_in(item)]
    if isinstance(value, dict):
        return labels_in(next((value[key] for key in ("uri", "id", "label", "name") if value.get(key)), None))
    text = as_text(value)
    if URIS.fullmatch(text):
        return [uri.rstrip(",;|") for uri in re.findall(r"[^<>\s]+", text)]
    return [text] if text else []


def stated_language(tag: str) -> str | None:
    """The code for a language's tag or name, or None if the cell gives none."""
    if tag.casefold() in NOT_GIVEN:
        return None
    try:
        is_tag = len(tag) <= 3 or tag[2] in "-_"  # spares most runs the reading of the names
        code = language_code(tag if is_tag else language_names().get(tag.casefold(), tag))
    except UserError as error:
        raise ValueError(f"{error}, or leave it empty to have it detected") from error
    return None if code in (UNDETERMINED, "mul", "zxx") else code
