import csv
import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbindex import Document, UserError, read_documents
from kbindex.corpus.files import File
from kbindex.corpus.tables import as_cell, read_tables

CLEAN = 'id,text,language\n007,"Schön; sehr, sehr ""schön""",de\nd2,été,fr\n'
EXPECTED = [Document("007", 'Schön; sehr, sehr "schön"', "", "de"), Document("d2", "été", "", "fr")]
SAVED = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "semicolons": 'sep=;\nid;text;language\n007;"Schön; sehr, sehr ""schön""";de\nd2;été;fr\n',
    "unquoted tabs": 'id\ttext\tlanguage\n007\tSchön; sehr, sehr "schön"\tde\nd2\tété\tfr',
    "title row": "Text of the export,,\nTitle\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,\n"),
    "header case and spaces": CLEAN.replace("id,text,language", " Document ID , TEXT,Lang "),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "language codes": CLEAN.replace(",de", ",deu").replace(",fr", ",FR-ca"),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "joined files": CLEAN.replace("d2,", "id,text,language\nd2,"),
}


@pytest.mark.parametrize("form", SAVED)
def test_an_ordinary_table_equals_a_clean_one(write, form):
    assert list(read_documents(write("a.csv", SAVED[form]))) == EXPECTED


def test_tsv_text_may_start_with_a_quote(write):
    path = write("a.tsv", 'id\ttext\n1\t"Stop," she said\n2\t"an open quote\n3\tlast\n')
    assert [d.text for d in read_documents(path)] == ['"Stop," she said', '"an open quote', "last"]


def test_a_cell_of_five_megabytes(write):
    (document,) = read_documents(write("a.csv", "id,text\n1," + "word " * 1_000_000))
    assert len(document.text) == 4_999_999


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,a\n2,one, two\n", "row 3: has 3 cells under 2 columns"),
        ('id,text\n1,"open\n2,b\n', "row 2: has a stray or unclosed quote"),
        ("id,text,text\n1,a,b\n", "two columns named 'text'"),
        ("id,text,language\n1,a,Klingonese\n", "row 2: 'Klingonese' is not a language code"),
    ],
)
def test_an_ambiguous_table_names_the_cause(write, content, message):
    with pytest.raises(UserError, match=message):
        list(read_documents(write("a.csv", content)))


CELLS = st.text("abcäéß€ ,;|\t\n\"'=+-@07", min_size=1, max_size=12).map(str.strip).filter(bool)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    rows=st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t|"),
    newline=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "Export\n\n"]),
)
def test_whatever_is_written_is_read_back(rows, separator, newline, encoding, title):
    text = io.StringIO()
    cells = [[as_cell(cell) for cell in row] for row in rows]
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows([("id", "text"), *cells])
    content = (title + text.getvalue()).encode(encoding)
    file = File("a.csv", "a.csv", lambda: io.BufferedReader(io.BytesIO(content)))
    (table,) = read_tables(file, {"id", "text"}.__contains__)
    assert [tuple(row) for _, row in table.rows] == rows
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in cells for cell in row)


@pytest.mark.parametrize(
    "content",
    [
        "text,type,source\nGoal,News,Web\nRates,Summary,Document\nBand,News,Web\n",
        "Title,Type,Format\nGoal,Report,Print\nRates,Article,Text\nBand,Review,Print\n",
        ",text,type,source\n0,Goal,Summary,Document\n1,Rates,News,Web\n2,Band,News,Web\n",
        "Title,Our export\nAuthor,Ann\nid,text,type\n1,Goal,\n2,Rates,Summary\n3,Band,\n",
    ],
)
def test_a_row_of_data_never_replaces_the_header(write, content):
    assert [d.text or d.title for d in read_documents(write("a.csv", content))] == ["Goal", "Rates", "Band"]


def test_a_title_as_wide_as_the_table_is_mentioned(write, caplog):
    assert list(read_documents(write("a.csv", "Export,May\nid,text\n1,a\n"))) == [Document("1", "a")]
    assert "skipped 1 row ('Export') above the header in row 2" in caplog.text
    with pytest.raises(UserError, match="row 2: may be the header, and so may row 1"):
        list(read_documents(write("a.csv", "Title,Export\nid,text\n1,a\n")))
