"""Class lists in CSV, TSV and spreadsheets."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from classifier.taxonomy.classes import Class, Taxonomy
from kbindex.corpus.files import File
from kbindex.corpus.records import NOT_GIVEN
from kbindex.corpus.tables import URIS, Row, Table, column_key, read_tables
from kbindex.errors import UserError
from kbindex.text.language import UNDETERMINED, language_code, language_names

USUAL_NAMES = {
    "id": "id uri class_id concept_id identifier code key qcode nr class_no topic_id topic_no category_id "
    "category_no subject_id term_id",
    "name": "label name preflabel pref_label preferred_label class_name class term descriptor category topic "
    "subject title bezeichnung klasse kategorie libelle nom classe categorie nome categoria nombre clase "
    "labels names classes categories topics subjects theme thema rubrik ressort sujet rubrique tema "
    "class_names class_label class_labels category_name category_names category_label category_labels "
    "label_name label_names topic_name topic_names subject_name subject_names descriptors themes "
    "bezeichnungen klassen kategorien themen rubriken ressorts namen klassenname klassennamen kategoriename "
    "kategorienamen libelles noms sujets rubriques nom_de_categorie nom_de_la_categorie nom_de_classe "
    "nom_de_la_classe classi nomi temi argomento argomenti nome_categoria categorias clases nombres temas "
    "nombre_de_categoria nombre_de_la_categoria",
    "alternatives": "alternatives alternative altlabel altlabels alt_label alt_labels alt alternative_label "
    "alternative_labels alternative_names synonyms synonym aliases terms added_terms keywords synonyme",
    "description": "description definition scope_note scopenote beschreibung descrizione descripcion",
    "parents": "parent parents parent_id parent_uri broader broader_id broader_uri",
    "related": "related",
    "notation": "notation",
    "language": "language lang",
    "senses": "senses sense synsets synset",
    "excluded_terms": "excluded_terms exclude_terms",
    "excluded": "exclude excluded",
    "retired": "deprecated retired retireddate retired_date",
}
"""For each role, the column names that fill it, best first."""
_ROLES = {key: role for role, keys in USUAL_NAMES.items() for key in keys.split()}
_PER_LANGUAGE = ("name", "alternatives", "description", "excluded_terms")
_TAGGED = re.compile(r"(.+?)_([a-z]{2,3}(?:_[a-z]{2}|_[a-z]{4})?)")
_LEVEL = re.compile(r"level_?(\d+)(?:_|$)")
_NO = ("", "no", "n", "false", "0", "-", "nein", "non", "falsch", "faux", "falso")
_YES = r"y(es)?|true|1|x|✓|ja?|oui|s[iíì]|wahr|vrai|vero|verdadero"
_SETTING = {
    "excluded": re.compile(_YES + "|excluded?"),
    "retired": re.compile(_YES + r"|deprecated|retired|obsolete|.*\d{4}.*|\d+[./-]\d+[./-]\d+"),
}
"""What means yes in each column of flags."""
_COUNTRY_TAGS = {"dk": "da", "se": "sv", "cz": "cs", "gr": "el", "jp": "ja", "cn": "zh"}
"""Countries that column heads use for their languages."""


@dataclass(frozen=True)
class ClassColumns:
    """The names of a class table's columns, where they are not the usual ones."""

    id: str | None = None
    name: str | None = None
    """Also stands for its variants per language: ``Heading`` for ``Heading (en)`` and ``heading_de``."""
    parent: str | None = None

    def roles(self) -> dict[str, str]:
        named = {"id": self.id, "name": self.name, "parents": self.parent}
        chosen = {column_key(name): role for role, name in named.items() if name}
        return {key: role for key, role in _ROLES.items() if role not in chosen.values()} | chosen


@dataclass(frozen=True)
class _Column:
    position: int
    role: str
    language: str
    rank: int
    """Among the columns of one role and language, the lowest is used first."""


def read_class_table(file: File, named: ClassColumns) -> Taxonomy:
    roles = named.roles()
    classes: list[Class] = []
    groups: list[Class] = []
    known = partial(_column, roles=roles)

    def has_names(header: list[str]) -> bool:
        return any(column.role in ("name", "level") for column in filter(None, map(known, header)))

    for table in read_tables(file, known, has_names):
        columns = _columns(file, table, named)
        for class_, excluded in _classes(file, table, columns) if columns else _headerless(file, table.rows):
            (groups if excluded else classes).append(class_)
    return Taxonomy(tuple(classes), tuple(groups))


def _column(heading: str, roles: dict[str, str], position: int = 0) -> _Column | None:
    key = column_key(heading)
    tagged = _TAGGED.fullmatch(key)
    language = _language(tagged[2]) if tagged else None
    ranks = list(roles)
    if key in roles:
        tagged_name = language if roles[key] == "name" and key not in _ROLES else None
        return _Column(position, roles[key], tagged_name or UNDETERMINED, ranks.index(key))
    if tagged and language and roles.get(tagged[1]) in _PER_LANGUAGE:
        return _Column(position, roles[tagged[1]], language, ranks.index(tagged[1]))
    if level := _LEVEL.match(key):
        return _Column(position, "level", UNDETERMINED, int(level[1]))
    if key.endswith("_uri") and "id" in roles.values() and "uri" in roles:
        return _Column(position, "id", UNDETERMINED, len(ranks))
    return None


def _language(tag: str) -> str | None:
    first = tag.partition("_")[0]
    try:
        code = language_code(_COUNTRY_TAGS.get(first, first))
    except UserError:
        return None
    # Most three-letter words, "old" and "new" among them, are some language's code. So is "id".
    return code if len(code) == 2 and tag != "id" else None


def _columns(file: File, table: Table, named: ClassColumns) -> list[_Column]:
    roles = named.roles()
    columns = [c for position, heading in enumerate(table.header) if (c := _column(heading, roles, position))]
    found = {column.role for column in columns}
    if table.header and "name" not in found and not named.name:  # columns headed "en", "de", ...
        others = {n: heading for n, heading in enumerate(table.header) if not _column(heading, roles)}
        tags = {n: _language(column_key(heading)) for n, heading in others.items() if heading}
        if all(tags.values()):  # one short heading among others, such as "No", is not a language
            columns += [_Column(n, "name", language, 0) for n, language in tags.items() if language]
        found = {column.role for column in columns}
    headings = ", ".join(repr(heading[:30]) for heading in table.header[:20] if heading)
    for role, name in {"id": named.id, "name": named.name, "parents": named.parent}.items():
        if name and role not in found:
            raise file.error(f"has no column {name!r}" + (headings and f"; its columns are {headings}"))
    if table.header and not found & {"name", "level"}:
        raise file.error(f"has no names among {headings}; head a column 'label', or give --class-name-column")
    # Beside label_en, a column such as "category" holds something else than the name.
    best = min((column.rank for column in columns if column.role == "name"), default=0)
    columns = [c for c in columns if c.role != "name" or c.rank == best or c.language != UNDETERMINED]
    return sorted(columns, key=lambda column: column.rank)


def _classes(file: File, table: Table, columns: list[_Column]) -> Iterator[tuple[Class, bool]]:
    """Each class that is not retired, and whether it is excluded."""
    above: dict[int, str] = {}  # an outline's latest class at each level
    for number, row in table.rows:
        cells: dict[str, list[tuple[_Column, str]]] = defaultdict(list)
        for column in columns:
            if cell := row[column.position]:
                cells[column.role].append((column, cell))
        for _, tag in cells.pop("language", [])[:1]:  # a row per language
            if tag.casefold() in NOT_GIVEN:
                continue
            language = _language(column_key(tag)) or language_names().get(tag.casefold())
            if language is None:
                raise file.error(f"{tag!r} is not a language code; use one such as en", f"row {number}")
            for role in _PER_LANGUAGE:
                cells[role] = [(replace(column, language=language), cell) for column, cell in cells[role]]
        class_ = _class(cells)
        if not class_.names:
            raise file.error("has no class name; add one or delete the row", f"row {number}")
        retired = _is_set(file, number, cells["retired"])
        if cells["level"]:
            column, cell = cells["level"][-1]
            level = int(cell) if cell.isdecimal() and len(cell) < 3 else column.rank
            above = {depth: id for depth, id in above.items() if depth < level}
            class_ = replace(class_, parents=class_.parents or tuple(above.values())[-1:])
            if not retired:
                above[level] = class_.id
        if not retired:
            yield class_, _is_set(file, number, cells["excluded"])


def _class(cells: dict[str, list[tuple[_Column, str]]]) -> Class:
    def listed(role: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(item for _, cell in cells[role] for item in _items(cell)))

    names: dict[str, str] = {}
    alternatives: dict[str, dict[str, None]] = defaultdict(dict)
    ranks: dict[str, int] = {}
    for column, cell in cells["name"] or cells["level"][-1:]:
        name = " ".join(cell.split())
        # A second column of the same kind and language is a regional spelling, as en-US after en-GB.
        if names.setdefault(column.language, name) != name and ranks[column.language] == column.rank:
            alternatives[column.language][name] = None
        ranks.setdefault(column.language, column.rank)
    for column, cell in cells["alternatives"]:
        alternatives[column.language] |= dict.fromkeys(_items(cell, ","))
    return Class(
        _bare(cells["id"][0][1]) if cells["id"] else names.get("en") or next(iter(names.values()), ""),
        names,
        {language: tuple(terms) for language, terms in alternatives.items()},
        {column.language: cell for column, cell in reversed(cells["description"])},
        tuple(map(_bare, listed("parents"))),
        tuple(map(_bare, listed("related"))),
        next((cell for _, cell in cells["notation"]), None),
        tuple(id for ids in listed("senses") for id in ids.replace(",", " ").split()),
        tuple(term for _, cell in cells["excluded_terms"] for term in _items(cell, ",")),
    )


def _items(cell: str, last_resort: str = "|") -> list[str]:
    items = re.split(r"[|;\r\n]", cell) if re.search(r"[|;\r\n]", cell) else cell.split(last_resort)
    return [item.strip() for item in items if item.strip()]


def _is_set(file: File, number: int, cells: list[tuple[_Column, str]]) -> bool:
    """A flag takes a class away, so only a clear yes sets it."""
    flags = [(column.role, cell) for column, cell in cells if cell.casefold() not in _NO]
    for role, cell in flags:
        if not _SETTING[role].fullmatch(cell.casefold()):
            remedy = "write one, or a date"
            if role == "excluded":
                remedy = "put words that count against a class under 'excluded_terms'"
            raise file.error(f"{cell[:60]!r} is not yes or no for being {role}; {remedy}", f"row {number}")
    return bool(flags)


def _bare(id: str) -> str:
    return id[1:-1] if id.startswith("<") and id.endswith(">") else id


def _headerless(file: File, rows: Iterator[Row]) -> Iterator[tuple[Class, bool]]:
    """One name a row, or Annif's ``<uri>``, name and notation."""
    filled = [(number, [cell for cell in cells if cell]) for number, cells in rows]
    start = next((row for row, (_, cells) in enumerate(filled) if _uri(cells) and len(cells) > 1), None)
    for row, (number, cells) in enumerate(filled):
        uri = _uri(cells)
        if uri and len(cells) > 1:
            name, notation, *_ = *(cell for cell in cells if cell != uri), "", ""
            yield Class(_bare(uri), {UNDETERMINED: name}, notation=notation or None), False
        elif start is not None:
            if row > start or uri:  # rows above the first are a title
                raise file.error("lacks a <uri> or a name; add it or delete the row", f"row {number}")
        elif len(cells) == 1:
            yield Taxonomy.of([" ".join(cells[0].split())]).classes[0], False
        else:
            shown = ", ".join(repr(cell[:30]) for cell in cells[:20])
            problem = f"has no usual column name in {shown}; head them id,label or give --class-name-column"
            raise file.error(problem, f"row {number}")


def _uri(cells: list[str]) -> str | None:
    return next(filter(URIS.fullmatch, cells), None)
