"""Which reader a file gets."""

import re
from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module

from kbindex.corpus import collections
from kbindex.corpus.collections import Purpose
from kbindex.corpus.document import Document
from kbindex.corpus.files import File
from kbindex.corpus.records import Columns, Record
from kbindex.corpus.tables import TABLES, column_key

JSON = (".jsonl", ".ndjson", ".json")
TEI = (".xml", ".tei")
SINGLE = {
    ".txt": ("markup", "read_plain"),
    ".text": ("markup", "read_plain"),
    ".rst": ("markup", "read_plain"),
    ".md": ("markup", "read_markdown"),
    ".markdown": ("markup", "read_markdown"),
    ".html": ("markup", "read_html"),
    ".htm": ("markup", "read_html"),
    ".xhtml": ("markup", "read_html"),
    ".pdf": ("pdf", "read_pdf"),
    ".docx": ("office", "read_docx"),
    ".docm": ("office", "read_docx"),
}
"""Formats of one document a file. Their modules are imported on first use."""
FORMATS = (*JSON, *TABLES, *TEI, *SINGLE)
UNSUPPORTED = (
    ".doc",
    ".odt",
    ".rtf",
    ".ppt",
    ".pptx",
    ".odp",
    ".pages",
    ".epub",
    ".eml",
    ".msg",
    ".7z",
    ".rar",
)
"""These surely hold documents, so passing over them like pictures would lose some."""

_SIGNATURES = {
    r"%PDF-": ".pdf",
    r"PK\x03\x04.*(word/|xl/)": None,
    r"PK\x03\x04": ".zip",
    r".{257}ustar": ".tar",
    r'\s*(\[\s*)?\{\s*"': ".jsonl",
    r"(?i:\s*(<\?xml[^>]*>\s*)?<(!doctype )?html)": ".html",
    r"\s*<(\?xml|TEI)": ".xml",
}


def read_file(file: File, columns: Columns, purpose: Purpose) -> Iterable[Record]:
    if file.suffix in JSON:
        return collections.read_json(file, columns, purpose)
    if file.suffix in TABLES:
        return collections.read_table(file, columns, purpose)
    if file.suffix in TEI:
        from kbindex.corpus.tei import read_tei

        return read_tei(file)
    if file.suffix not in SINGLE:
        raise file.error(
            f"{file.suffix} files are not read; save it as text, HTML, PDF, DOCX, CSV or JSON Lines"
        )
    if purpose == "label":
        return [Record(Document(file.id, ""))]
    module, reader = SINGLE[file.suffix]
    return [Record(getattr(import_module(f"kbindex.corpus.{module}"), reader)(file))]


def recognised(file: File, columns: Columns) -> File:
    """A file whose name tells nothing, such as a pipe, with the format that its first bytes show."""
    head, file = file.peek()
    start = head[:4096].decode("latin-1").removeprefix("\xef\xbb\xbf")
    if start.startswith(("\xff\xfe", "\xfe\xff")):
        start = head[:4096].decode("utf-16", "ignore")
    for signature, suffix in _SIGNATURES.items():
        if match := re.match(signature, start, re.DOTALL):
            return replace(file, format=suffix or (".docx" if match[1] == "word/" else ".xlsx"))
    cells = re.split(r"[,;\t|]", start.strip().partition("\n")[0])
    names = {column_key(cell) for cell in cells if columns.knows(cell)}
    return replace(file, format=".csv" if len(names) > 1 or "text" in names else ".txt")
