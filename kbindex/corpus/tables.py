"""CSV, TSV and spreadsheets as people save them: any separator, title rows, blank rows, stray spaces."""

import csv
import io
import logging
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from kbindex.corpus.files import File
from kbindex.corpus.reports import counted

logger = logging.getLogger(__name__)

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".tab", *SPREADSHEETS)

_HEADER_DEPTH = 30
"""Rows searched for the header."""
_SAMPLE_LINES = 500
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
URIS = re.compile(r"(?:(?:<\w+:[^<>\s]+>|https?://\S++)[\s,;|]*+)++")
"""A cell of Annif's tables, which have no header."""

Row = tuple[int, list[str]]
"""A row's number as an editor shows it, and its cells."""
Recogniser = Callable[[str], object]
"""Tells whether a column name is one that the caller looks for."""


@dataclass(frozen=True)
class Table:
    header: list[str]
    """Empty if no row holds a column name that the caller knows."""
    rows: Iterator[Row]
    """The rows with any content. Under a header, each has as many cells as it."""


def column_key(name: str) -> str:
    """A column name without its case, accents and punctuation.

    >>> column_key(" Document-ID "), column_key("Libellé (fr)")
    ('document_id', 'libelle_fr')
    """
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return "_".join(re.findall(r"[^\W_]+", bare.casefold()))


def clean(cell: str) -> str:
    """A cell without the differences that nobody can see."""
    if "\r" in cell:
        cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b\x1a").strip())


def as_text(value: object) -> str:
    """A cell or JSON value as text. The id 7 must not become ``7.0``."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, list | dict):
        return "\n".join(map(as_text, value.values() if isinstance(value, dict) else value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def as_cell(text: str) -> str:
    """`text`, so that a spreadsheet cannot take it for a formula. `read_tables` undoes this.

    >>> as_cell("=1+1"), as_cell("energy")
    ("'=1+1", 'energy')
    """
    return "'" + text if _FORMULA.match(text) else text


def read_tables(file: File, known: Recogniser, wanted: Callable[[list[str]], object] = bool) -> list[Table]:
    """The table of a delimited file; of a workbook, each sheet with a `wanted` header, else the first."""
    if file.suffix not in SPREADSHEETS:
        return [_table(file, _delimited(file, known), known)]
    from kbindex.corpus.office import sheets

    tables = {name: _table(file, rows, known) for name, rows in sheets(file).items()}
    names = [name for name, table in tables.items() if wanted(table.header)] or list(tables)[:1]
    if others := [name for name in tables if name not in names]:
        logger.warning("%s: skipped %s without the columns looked for", file.name, counted(others, "sheet"))
    return [tables[name] for name in names] or [Table([], iter(()))]


def _table(file: File, rows: Iterable[Row], known: Recogniser) -> Table:
    tidy = ((number, [_cell(cell) for cell in cells]) for number, cells in rows)
    filled = (row for row in tidy if any(row[1]))
    top = list(islice(filled, _HEADER_DEPTH))
    names, position = _find_header(top, known)
    if not names:
        return Table([], chain(top, filled))
    _check_header(file, top, position, known)
    header = top[position][1]
    return Table(header, _under(file, header, chain(top[position + 1 :], filled)))


def _cell(cell: str) -> str:
    return clean(cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell)


def _find_header(rows: list[Row], known: Recogniser) -> tuple[int, int]:
    """How many known names the header has, and its position."""
    best, widest = (0, 0), 0
    for position, (_, cells) in enumerate(rows):
        names, width = _names(cells, known), _width(cells)
        if names < 2 and any(map(URIS.fullmatch, cells)):
            names = 0
        # Among rows of data, one cell that reads "name" or "text" is no header.
        # Under a header, not even several are: only a wider row shows that it was a title.
        if names > best[0] and (width > widest or (names > 1 and not best[0])):
            best = names, position
        widest = max(widest, width)
    return best


def _check_header(file: File, rows: list[Row], position: int, known: Recogniser) -> None:
    """A title as wide as the table looks like a header or like data, so it never passes unmentioned."""
    number, header = rows[position]
    if wide := [cells[0] for _, cells in rows[:position] if _width(cells) >= _width(header)]:
        logger.warning("%s: skipped %s above the header in row %d", file.name, counted(wide, "row"), number)
    for other, cells in rows[position + 1 :]:
        if _names(header, known) < _names(cells, known) == sum(map(bool, cells)):
            problem = f"may be the header, and so may row {number}; delete any rows above the header"
            raise file.error(f"{problem}, or give its columns the usual names", f"row {other}")


def _names(cells: list[str], known: Recogniser) -> int:
    return len({column_key(cell) for cell in cells if 0 < len(cell) < 100 and known(cell)})


def _width(cells: list[str]) -> int:
    filled = sum(map(bool, cells))
    return filled + (filled > 1 and not cells[0])  # pandas and R leave the first column without a name


def _under(file: File, header: list[str], rows: Iterable[Row]) -> Iterator[Row]:
    width = len(header)
    for number, cells in rows:
        if any(cells[width:]):
            problem = f"has {len(cells)} cells under {width} columns; put quotes around text with a separator"
            raise file.error(problem, f"row {number}")
        if cells != header:  # files that were joined repeat it
            yield number, cells[:width] + [""] * (width - len(cells))


def _delimited(file: File, known: Recogniser) -> Iterator[Row]:
    lines = file.lines()
    sample = list(islice(lines, _SAMPLE_LINES))

    def fit(separator: str) -> tuple[int, int, bool]:
        top: list[Row] = []
        with suppress(csv.Error):
            top.extend(islice(enumerate(csv.reader(sample, delimiter=separator)), _HEADER_DEPTH))
        top = [row for row in top if any(row[1])]
        with_uris = sum(len(cells) > 1 and any(map(URIS.fullmatch, cells)) for _, cells in top)
        return _find_header(top, known)[0], with_uris, all(len(cells) > 1 for _, cells in top)

    separator = max(",;\t|" if file.suffix == ".csv" else "\t,;|", key=fit)
    if file.suffix != ".csv" and not any(fit(separator)[:2]):
        separator = "\t"
    reader = csv.reader(
        chain(sample, lines),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if separator == "\t" and not _is_quoted(sample) else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        problem = f"has a stray or unclosed quote ({error}); write a quote inside a cell twice"
        raise file.error(problem, f"row {number}") from error


def _is_quoted(sample: list[str]) -> bool:
    """Spreadsheets quote the cells of a TSV file; most programs write them as they are."""
    closing = '"' if len(sample) == _SAMPLE_LINES and sum(line.count('"') for line in sample) % 2 else ""
    try:
        list(csv.reader(io.StringIO("".join(sample) + closing, newline=""), delimiter="\t", strict=True))
    except csv.Error:
        return False
    return any(line.startswith('"') or '\t"' in line for line in sample)
