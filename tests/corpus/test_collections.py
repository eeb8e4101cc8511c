import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from classifier import read_labels
from kbindex import Columns, Document, UserError, read_documents
from kbindex.corpus.tables import clean

OBJECTS = [{"id": 1, "title": "A", "text": "one", "year": 1999}, {"id": "007", "body": "two", "lang": "DE"}]
EXPECTED = [Document("1", "one", "A", None, {"year": 1999}), Document("007", "two", "", "de")]
LINES = "".join(json.dumps(item) + "\n" for item in OBJECTS)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n"),
        LINES.replace("\n", "\r"),
        json.dumps(OBJECTS),
        json.dumps(OBJECTS, indent=2),
        json.dumps({"total": 2, "documents": OBJECTS}, indent=2),
    ],
)
def test_every_shape_of_json(write, name, content):
    assert list(read_documents(write(name, content))) == EXPECTED


def test_documents_without_ids_are_named_after_their_file(write):
    paths = write("a.json", '{"text": "x"}'), write("b.csv", "text\nx\n\ny\n")
    assert [document.id for document in read_documents(*paths)] == ["a.json", "b.csv:1", "b.csv:2"]


def test_columns_named_by_option(write):
    path = write("a.csv", "Nr,Kopf,Lead,Story,Idiom,text\n1,T,a,b,it,other\n")
    columns = Columns("nr", "kopf", ("Lead", "Story"), "Idiom")
    assert list(read_documents(path, columns=columns)) == [
        Document("1", "a\n\nb", "T", "it", {"text": "other"})
    ]
    with pytest.raises(UserError, match="has no column 'Body'; its columns are 'Nr'"):
        list(read_documents(path, columns=Columns(text=("Body",))))


@pytest.mark.parametrize(("name", "content"), [("a.csv", "id,story\n1,x\n"), ("a.jsonl", '{"story": "x"}')])
def test_no_text_column(write, name, content):
    with pytest.raises(UserError, match=r"no text column among .*'story'.*--text-column"):
        list(read_documents(write(name, content)))


def test_reading_titles_alone_is_reported(write, caplog):
    (document,) = read_documents(write("a.csv", "title,story\nT,x\n"))
    assert document.title == "T"
    assert "only the titles are read" in caplog.text


@pytest.mark.parametrize(
    ("line", "message"),
    [("{oops}", "is not JSON"), ("3", "is not an object"), ('{"a":' * 60 + "1" + "}" * 60, "is nested more")],
)
def test_a_bad_line_is_placed(write, line, message):
    with pytest.raises(UserError, match=f"a.jsonl, line 4: {message}"):
        list(read_documents(write("a.jsonl", LINES + "\n" + line)))


@pytest.mark.parametrize(
    ("name", "content", "id"),
    [
        ("a.tsv", 'He said "hi"\t<http://x/1> <http://x/2>\n', "a.tsv:1"),
        ("a.tsv", '"He said ""hi""";<http://x/1> <http://x/2>\n', "a.tsv:1"),
        ("a.csv", 'document_id,text,subject_uris\nd,"He said ""hi""",http://x/1 <http://x/2>\n', "d"),
        (
            "a.jsonl",
            '{"document_id": "d", "text": "He said \\"hi\\"", "metadata": {"topics": "x"},'
            ' "subjects": [{"uri": "http://x/1", "label": "one"}, {"uri": "http://x/2"}]}',
            "d",
        ),
    ],
)
def test_annif_corpora_give_their_labels_only_as_labels(write, name, content, id):
    path = write(name, content)
    assert list(read_documents(path)) == [Document(id, 'He said "hi"')]
    assert read_labels(path).complete == {id: ("http://x/1", "http://x/2")}


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text(), min_size=1, max_size=4), st.booleans())
def test_any_text_survives_json_lines(write, texts, escaped):
    lines = (json.dumps({"id": n, "text": text}, ensure_ascii=escaped) for n, text in enumerate(texts))
    documents = read_documents(write("a.jsonl", "\n".join(lines)))
    assert [document.text for document in documents] == [clean(text) for text in texts]


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ({"id": {"0": "a", "1": "b"}, "text": {"1": "two", "0": "one"}}, ["a", "b"]),
        ({"id": ["a", "b"], "text": ["one", "two"]}, ["a", "b"]),
        ({"text": {"a": "one", "b": "two"}}, ["a", "b"]),
        ({"text": {"0": "one", "1": "two"}}, ["a.json:1", "a.json:2"]),
        ({"text": ["one", "two"], "lang": [None, None]}, ["a.json:1", "a.json:2"]),
        ([{"_id": {"$oid": "a"}, "text": "one"}, {"_id": {"$oid": "b"}, "text": "two"}], ["a", "b"]),
    ],
)
def test_json_as_pandas_and_mongodb_save_it(write, content, ids):
    documents = read_documents(write("a.json", json.dumps(content)))
    assert list(documents) == [Document(ids[0], "one"), Document(ids[1], "two")]


def test_a_list_of_paragraphs_is_one_document(write):
    path = write("a.json", '{"id": "a", "text": ["one", "two"]}')
    assert list(read_documents(path)) == [Document("a", "one\ntwo")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"id": ["a", "b"], "text": ["one"]}, "the id 'id' is a list or object"),
        ([{"id": {"x": 1}, "text": "one"}], "item 1: the id 'id' is a list or object"),
        ({"text": ["one", "two"]}, "may list documents or paragraphs"),
    ],
)
def test_json_that_is_neither_rows_nor_a_document(write, content, message):
    with pytest.raises(UserError, match=message):
        list(read_documents(write("a.json", json.dumps(content))))


def test_an_empty_text_falls_back_to_the_next_usual_column(write):
    path = write("a.csv", "id,title,summary,abstract,text\n1,T,,short,long\n2,T,shorter,short,\n")
    assert list(read_documents(path)) == [
        Document("1", "long", "T", None, {"abstract": "short"}),
        Document("2", "short", "T", None, {"summary": "shorter"}),
    ]
    assert [d.text for d in read_documents(path, columns=Columns(text=("text",)))] == ["long", ""]


@pytest.mark.parametrize("names", ["label,label 2", "label,label_2", "Label,label2", "Topic 1,Topic 2"])
def test_numbered_label_columns_are_all_read(write, names):
    path = write("a.csv", f"id,text,{names}\n1,x,a,b\n2,y,,c\n")
    assert read_labels(path).complete == {"1": ("a", "b"), "2": ("c",)}
    assert list(read_documents(path)) == [Document("1", "x"), Document("2", "y")]


@pytest.mark.parametrize(
    ("cell", "language"),
    [
        *((cell, None) for cell in ("NA", "N/A", "#N/A", "NaN", "null", "Unknown")),
        *{"English": "en", "german": "de", "Deutsch": "de", "Français": "fr", "Dutch": "nl"}.items(),
    ],
)
def test_a_language_may_be_missing_or_named(write, cell, language):
    (document,) = read_documents(write("a.csv", f"text,language\nx,{cell}\n"))
    assert document.language == language
