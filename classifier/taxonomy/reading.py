"""Taxonomies from whatever the user has."""

from pathlib import Path

from classifier.taxonomy.classes import Taxonomy
from classifier.taxonomy.skos import SYNTAXES, read_skos
from classifier.taxonomy.table import ClassColumns, read_class_table
from kbindex.corpus.files import MAX_FILE, File
from kbindex.corpus.tables import TABLES, clean


def read_taxonomy(path: Path | str, columns: ClassColumns | None = None) -> Taxonomy:
    """Read a table of classes, a SKOS thesaurus, or a list of names."""
    file = File.at(path)
    if file.suffix in SYNTAXES:
        return read_skos(file, file.text(MAX_FILE).encode(), SYNTAXES[file.suffix])
    if file.suffix in TABLES:
        return read_class_table(file, columns or ClassColumns())
    return Taxonomy.of(filter(None, map(clean, file.lines())))
