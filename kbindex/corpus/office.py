"""Word documents and spreadsheets."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date, time

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from kbindex.corpus.document import Document
from kbindex.corpus.files import DAMAGE, MAX_FILE, MEGABYTE, File
from kbindex.corpus.markup import Element, parse_xml, titled
from kbindex.corpus.tables import Row, as_text

_WORKBOOK_DAMAGE: tuple[type[Exception], ...] = (CalamineError, *DAMAGE)
_WORD_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_TITLE_STYLES = ("title", "titel", "titre", "titolo", "ttulo")
"""Word derives a style's id from its name in the user's language, and drops letters with accents."""
_WORD_SIGNS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_docx(file: File) -> Document:
    """The body with its tables and text boxes, then the notes. Tracked changes count as accepted."""
    try:
        package = _package(file, file.read())
        names = sorted(filter(_WORD_PARTS.fullmatch, package.namelist()))
        parts = [parse_xml(file, package.read(name)) for name in names]
    except DAMAGE as error:
        raise file.error("is damaged, needs a password or is not a DOCX file; save it again") from error
    if not parts:
        raise file.error("is not a DOCX file; save it again from Word")
    for part in parts:
        for copy in list(part.iter("{*}Fallback", "{*}moveFrom")):  # these repeat text that is elsewhere
            copy.clear()
    paragraphs = [paragraph for part in parts for paragraph in part.iter("{*}p")]
    title = next((_paragraph(paragraph) for paragraph in paragraphs[:20] if _is_title(paragraph)), "")
    return titled(file.id, map(_paragraph, paragraphs), title)


def _paragraph(paragraph: Element) -> str:
    runs = (run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph)
    pieces = ((str(child.tag).rpartition("}")[2], child.text) for run in runs for child in run)
    return "".join(text or "" if kind == "t" else _WORD_SIGNS.get(kind, "") for kind, text in pieces)


def _is_title(paragraph: Element) -> bool:
    styles = paragraph.iterfind("{*}pPr/{*}pStyle")
    return any(str(name).lower() in _TITLE_STYLES for style in styles for name in style.values())


def sheets(file: File) -> dict[str, Iterator[Row]]:
    """The rows of each visible sheet that has any, by its name."""
    content = file.read()
    try:
        if content.startswith(b"PK"):
            _package(file, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        visible = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
    except _WORKBOOK_DAMAGE as error:
        raise file.error(f"cannot be read as a workbook ({error}); save it again, or as CSV") from error
    return {sheet.name: _rows(sheet) for sheet in visible if sheet.height}


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [cell.isoformat() if isinstance(cell, date | time) else as_text(cell) for cell in cells]


def _package(file: File, content: bytes) -> zipfile.ZipFile:
    package = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in package.infolist()) > MAX_FILE:
        raise file.error(
            f"unpacks to more than {MAX_FILE // MEGABYTE} MB; split it, or save it as text or CSV"
        )
    return package
