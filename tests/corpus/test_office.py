from datetime import date

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from kbindex import Document, UserError, read_documents


def test_docx_in_reading_order_with_changes_accepted(tmp_path):
    word = docx.Document()
    word.add_heading("Énergie", 0)
    paragraph = word.add_paragraph("Wind")
    paragraph.add_run("kraft\t").bold = True
    for change in (
        "<w:del {}><w:r><w:delText>old</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>new</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    word.add_table(1, 1).cell(0, 0).text = "cell"
    word.add_paragraph("end")
    word.save(tmp_path / "a.docx")
    expected = Document("a.docx", "Windkraft\tnew\n\ncell\n\nend", "Énergie")
    assert list(read_documents(tmp_path / "a.docx")) == [expected]


def test_every_sheet_with_a_header_is_read(workbook):
    first = [
        ["Export"],
        [],
        [None, "ID", "Text", "Date"],
        [None, 7, "one", date(2020, 1, 2)],
        [None, "007", "two"],
    ]
    path = workbook("a.xlsx", [["Read me first"]], first, [], [["id", "text"], [8, "three"]])
    assert list(read_documents(path)) == [
        Document("7", "one", metadata={"Date": "2020-01-02"}),
        Document("007", "two"),
        Document("8", "three"),
    ]


def test_a_sheet_of_notes_does_not_hide_the_data(workbook):
    path = workbook("a.xlsx", [["File", "export.xlsx"], ["Made", "today"]], [["id", "text"], [1, "one"]])
    assert list(read_documents(path)) == [Document("1", "one")]


def test_errors_give_the_row_that_excel_shows(workbook):
    with pytest.raises(UserError, match="row 4"):
        list(read_documents(workbook("a.xlsx", [[], [], ["text", "lang"], ["x", "nonsense!"]])))


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_a_damaged_file(write, name):
    with pytest.raises(UserError, match="save it again"):
        list(read_documents(write(name, b"PK\x03\x04 cut short")))
