"""Taxonomies from whatever the user has."""

import logging
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from classifier.taxonomy.classes import Class, Taxonomy
from classifier.taxonomy.eurovoc import is_eurovoc, read_eurovoc
from classifier.taxonomy.hierarchy import parents_first
from classifier.taxonomy.lookup import Lookup
from classifier.taxonomy.skos import SYNTAXES, read_skos
from classifier.taxonomy.table import ClassColumns, read_class_table
from kbindex.corpus.files import STDIN, File
from kbindex.corpus.folders import ARCHIVES, archive_files, as_id, folder_files
from kbindex.corpus.reports import counted
from kbindex.corpus.tables import TABLES
from kbindex.errors import UserError

logger = logging.getLogger(__name__)

_LISTS = ("", ".txt", ".text", ".lst", ".list", ".md")


def read_taxonomy(path: Path | str, columns: ClassColumns | None = None) -> Taxonomy:
    """Read a list of names, a table of classes, a SKOS thesaurus, or EuroVoc's XML export.

    Ids are unique, every parent is a class or a group, and no class is its own ancestor.
    """
    if str(path) != STDIN and not Path(path).exists():
        raise UserError(f"{path}: no such file; give a file of classes, or each name with --class")
    file, columns = File.at(path), columns or ClassColumns()
    if Path(path).is_dir():
        taxonomy = _read_among(file, folder_files(Path(path)), columns)
    elif file.suffix in ARCHIVES:
        with archive_files(file) as members:
            taxonomy = _read_among(file, members, columns)
    else:
        taxonomy = _read(file, columns)
    if not taxonomy.classes:
        raise file.error(
            "holds no class that can be assigned; give a list of names, a table or SKOS concepts"
        )
    return _linked(file, _one_spelling(_merged(file, taxonomy)))


def named_classes(names: Iterable[str]) -> Taxonomy:
    """A flat taxonomy from names as people type them, one a line or one an option."""
    return _one_spelling(Taxonomy.of(name for text in names if (name := " ".join(as_id(text).split()))))


def _one_spelling(taxonomy: Taxonomy) -> Taxonomy:
    """Classes that are only a name, and differ only in its case, are the first of them."""
    first: dict[str, str] = {}
    repeats: dict[str, None] = {}
    for class_ in taxonomy.classes:
        is_bare = class_ == Class(class_.id, dict.fromkeys(class_.names, class_.id))
        # Not casefold, which would make one word of Maße and Masse.
        if is_bare and first.setdefault(class_.id.lower(), class_.id) != class_.id:
            repeats[class_.id] = None
    if repeats:
        logger.warning("merged %s with the same name in another case", counted(repeats, "class", "classes"))
    return replace(taxonomy, classes=tuple(c for c in taxonomy.classes if c.id not in repeats))


def _read(file: File, columns: ClassColumns) -> Taxonomy:
    head, file = file.peek()
    if file.suffix == ".xml" and is_eurovoc(head):
        return read_eurovoc([file])
    if file.suffix in SYNTAXES:
        return read_skos(file)
    if file.suffix in TABLES:
        return read_class_table(file, columns)
    if file.suffix not in _LISTS:
        raise file.error(f"{file.suffix} files are not read as classes; use text, CSV, TSV, Excel or SKOS")
    if re.search(rb"(?im)^\W*(id|uri)\W*[,;\t]\W*(label|name)|^<[^>]+>\t", head.replace(b"\0", b"")):
        return read_class_table(file, columns)
    return named_classes(re.sub(r"^\s*[-*•]\s+", "", line) for line in file.lines())


def _read_among(container: File, files: list[File], columns: ClassColumns) -> Taxonomy:
    export = [file for file in files if file.suffix == ".xml" and is_eurovoc(file.peek()[0])]
    if export:
        return read_eurovoc(export)
    candidates = [file for file in files if file.suffix in (*SYNTAXES, *TABLES)] or files
    if len(candidates) != 1:
        raise container.error(
            f"holds {counted([file.id for file in candidates], 'file')}; give one of classes"
        )
    return _read(candidates[0], columns)


def _merged(file: File, taxonomy: Taxonomy) -> Taxonomy:
    """A class may take several rows, one for each parent or language, if they agree on its names."""
    found: dict[str, Class] = {}
    conflicts: dict[str, None] = {}
    for new in (*taxonomy.classes, *taxonomy.groups):
        old = found.setdefault(new.id, new)
        if old is not new:
            if any(old.names.get(language, name) != name for language, name in new.names.items()):
                conflicts[new.id] = None
            found[new.id] = _union(old, new)
    if conflicts:
        raise file.error(f"different classes share {counted(conflicts, 'id')}; give each its own")
    groups = dict.fromkeys(group.id for group in taxonomy.groups)
    return Taxonomy(
        tuple(c for id, c in found.items() if id not in groups), tuple(found[id] for id in groups)
    )


def _union(old: Class, new: Class) -> Class:
    def both(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(first + second))

    terms = {**old.alternatives, **new.alternatives}
    return Class(
        old.id,
        {**old.names, **new.names},
        {language: both(old.alternatives.get(language, ()), terms[language]) for language in terms},
        {**new.descriptions, **old.descriptions},
        both(old.parents, new.parents),
        both(old.related, new.related),
        old.notation or new.notation,
        both(old.senses, new.senses),
        both(old.excluded_terms, new.excluded_terms),
    )


def _linked(file: File, taxonomy: Taxonomy) -> Taxonomy:
    """Turn links by name into links by id. A parent that has no row of its own becomes a group."""
    lookup = Lookup((*taxonomy.classes, *taxonomy.groups))
    absent: dict[str, Class] = {}

    def parent_id(child: Class, parent: str) -> str:
        ids = lookup.find(parent)
        ids = [id for id in ids if id != child.id] or ids
        if len(ids) > 1:
            raise file.error(f"the parent {parent!r} names {counted(ids, 'class', 'classes')}; write the id")
        return ids[0] if ids else absent.setdefault(parent, Taxonomy.of([parent]).classes[0]).id

    def link(class_: Class) -> Class:
        parents = tuple(dict.fromkeys(parent_id(class_, parent) for parent in class_.parents))
        related = tuple(ids[0] for other in class_.related if len(ids := lookup.find(other)) == 1)
        same = (parents, related) == (class_.parents, class_.related)
        return class_ if same else replace(class_, parents=parents, related=related)

    nodes = [*map(link, taxonomy.classes), *map(link, taxonomy.groups)]
    nodes += absent.values()
    if absent:
        logger.warning("%s: no row for %s, never assigned", file.name, counted(absent, "parent"))
    parents = parents_first(nodes)
    if cyclic := [node.id for node in nodes if parents[node.id] != node.parents]:
        logger.warning(
            "%s: ignored a parent that closes a cycle in %s", file.name, counted(cyclic, "class", "classes")
        )
        nodes = [replace(node, parents=parents[node.id]) for node in nodes]
    return Taxonomy(tuple(nodes[: len(taxonomy)]), tuple(nodes[len(taxonomy) :]))
