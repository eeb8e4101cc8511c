import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from classifier import read_labels
from kbindex import Document, UserError, read_documents
from kbindex.corpus.formats import FORMATS


def test_an_unreadable_file_is_named_and_the_rest_go_on(write, tmp_path, caplog):
    for name in ("a.pdf", "b.txt", "c.doc", "d.png"):
        write(name, "words")
    corpus = read_documents(tmp_path)
    documents = list(corpus)
    assert [(d.id, d.text) for d in documents] == [("a.pdf", ""), ("b.txt", "words"), ("c.doc", "")]
    assert documents[0].problem == "unreadable file: is damaged, or is not a PDF file"
    assert corpus.skipped == [str(tmp_path / "d.png")]
    assert all(name in caplog.text for name in ("a.pdf", "c.doc", "d.png"))
    with pytest.raises(UserError, match="could not read 2 files"):
        corpus.check()
    assert list(read_documents(tmp_path / "a.pdf", tmp_path / "b.txt")) == documents[:2]


def test_repeats_are_ignored_and_conflicts_reported(write, caplog):
    corpus = read_documents(write("a.csv", "id,text\n1,a\n1,a\n2,b\n2,c\n"))
    assert [document.text for document in corpus] == ["a", "b", "c"]
    assert "1 exact repeat ('1')" in caplog.text
    with pytest.raises(UserError, match=r"1 id \('2'\)"):
        corpus.check()


def test_files_of_the_same_name_in_two_folders_stay_apart(write):
    paths = write("en/1.txt", "a"), write("de/1.txt", "b")
    for given_paths in (paths, [path.parent for path in paths]):
        assert [document.id for document in read_documents(*given_paths)] == ["en/1.txt", "de/1.txt"]


def test_an_annif_folder(write, tmp_path):
    for name in "abc":
        write(f"{name}.txt", name)
    write("a.tsv", "<http://x/1>\tone\n<http://x/2>\ttwo\n")
    write("a.key", "ignored\n")
    write("b.key", "civil law\r\n")
    expected = [Document(f"{name}.txt", name) for name in "abc"]
    assert list(read_documents(tmp_path)) == expected
    assert list(read_documents(*sorted(tmp_path.iterdir()))) == expected
    assert read_labels(tmp_path).complete == {"a.txt": ("http://x/1", "http://x/2"), "b.txt": ("civil law",)}


@pytest.mark.parametrize(
    ("content", "id"),
    [('{"id": "d", "text": "x"}', "d"), ("id;text\nd;x", "d"), ("x", "data"), ("<html><p>x", "data")],
)
def test_a_file_without_an_ending_is_recognised(write, content, id):
    assert list(read_documents(write("data", content))) == [Document(id, "x")]


def test_format_overrides_the_ending(write):
    assert list(read_documents(write("a.dat", "id,text\nd,x"), format="CSV")) == [Document("d", "x")]


def test_nothing_to_read(tmp_path):
    with pytest.raises(UserError, match="no such file"):
        read_documents(tmp_path / "absent")
    with pytest.raises(UserError, match="no documents found"):
        list(read_documents(tmp_path))


PIECES = [
    b"id",
    b"text",
    b"lang",
    b'"',
    b",",
    b"\t",
    b"\n",
    b"\r",
    b"{",
    b"}",
    b"[",
    b"]",
    b":",
    b"<TEI>",
    b"</TEI>",
    b"<p>",
    b"<http://x>",
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"\x1f\x8b",
    b"PK\x03\x04",
    b"%PDF-",
    b"---\n",
]


@settings(derandomize=True, deadline=None, max_examples=400, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from([*FORMATS, ".zip", ".tar", ""]),
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=20).map(b"".join),
)
def test_any_bytes_give_valid_documents_or_a_user_error(write, ending, content):
    with contextlib.suppress(UserError):
        for document in read_documents(write("a" + ending, content)):
            assert document.id
            assert (document.text + document.title).encode() or document.problem
