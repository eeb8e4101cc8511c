"""The text layer of PDF files."""

from contextlib import closing

import pypdfium2 as pdfium

from kbindex.corpus.document import Document
from kbindex.corpus.files import MAX_TEXT, MEGABYTE, File
from kbindex.corpus.tables import clean

SCANNED = "the PDF has no text layer, as happens with scans; run it through OCR"
_HYPHENS = str.maketrans("", "", "\x02\ufffe\xad")
"""What PDFium leaves of a hyphen that breaks a word at the end of a line."""


def read_pdf(file: File) -> Document:
    pages, size = [], 0
    try:
        with closing(pdfium.PdfDocument(file.read())) as pdf:
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as layer:
                    pages.append(layer.get_text_range().translate(_HYPHENS))
                if (size := size + len(pages[-1])) > MAX_TEXT:
                    raise file.error(f"has more than {MAX_TEXT // MEGABYTE} MB of text; split it")
    except pdfium.PdfiumError as error:
        if "password" in str(error):
            raise file.error("needs a password; save a copy without one") from error
        raise file.error("is damaged, or is not a PDF file") from error
    text = clean("\n\n".join(pages))
    return Document(file.id, text, problem=None if text else SCANNED)
