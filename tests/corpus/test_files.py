import bz2
import gzip
import lzma
import subprocess
import sys
import zipfile

import pytest

from kbindex import UserError, read_documents
from kbindex.corpus.files import MEGABYTE, File

TEXT = "Die Ärzte sagten: „Das kostet 5 €“ – à la rentrée.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(write, encoding):
    file = File.at(write("a.txt", TEXT, encoding))
    assert file.text() == "".join(file.lines()) == b"".join(file.utf8_lines()).decode() == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Правительство обсудило новый закон об образовании.", "cp1251"),
        ("政府は新しい法律を発表しました。", "cp932"),
    ],
)
def test_prose_in_other_scripts(write, text, encoding):
    assert [document.text for document in read_documents(write("a.txt", text, encoding))] == [text]


def test_accents_after_a_long_plain_start(write):
    lines = list(File.at(write("a.csv", ("x" * 999 + "\n") * 17_000 + "é")).lines())
    assert lines[-1] == "é"


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compression(write, ending, module):
    file = File.at(write(f"A.TXT.{ending}", module.compress(TEXT.encode())))
    assert (file.suffix, file.text()) == (".txt", TEXT)


def test_a_download_that_the_browser_already_unpacked(write):
    assert File.at(write("a.txt.gz", TEXT)).text() == TEXT


def test_truncated_gzip(write):
    with pytest.raises(UserError, match=r"a\.txt\.gz: is damaged"):
        File.at(write("a.txt.gz", gzip.compress(TEXT.encode())[:-12])).text()


def test_binary_is_not_text(write):
    with pytest.raises(UserError, match="is not text"):
        File.at(write("a.txt", bytes(range(32)) * 20)).text()


def test_an_act_of_two_million_words(write):
    (document,) = read_documents(write("act.txt", "whereas the Council decides " * 500_000))
    assert len(document.text.split()) == 2_000_000


def gigabytes(megabyte, count=20):
    return gzip.compress(megabyte * 10) * (count * 100)


def bloated_zip(path, member):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(member, b"a" * 100)
        archive.filelist[0].file_size = 2000 * MEGABYTE


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
OVERSIZED = {
    "a.txt.gz": (lambda path: path.write_bytes(gigabytes(b"a" * MEGABYTE)), "larger than 100 MB"),
    "a.csv.gz": (lambda path: path.write_bytes(gigabytes(b"a" * MEGABYTE)), "longer than 100 MB"),
    "a.jsonl.gz": (lambda path: path.write_bytes(gigabytes(b"a" * MEGABYTE)), "longer than 100 MB"),
    "b.jsonl.gz": (
        lambda path: path.write_bytes(gigabytes((b" " * 99_999 + b"\n") * 10, 1)),
        "unpacks to over",
    ),
    "a.zip": (lambda path: bloated_zip(path, "a.txt"), "unpacks to over"),
    "a.docx": (lambda path: bloated_zip(path, "word/document.xml"), "unpacks to more than 500 MB"),
    "a.xlsx": (lambda path: bloated_zip(path, "xl/workbook.xml"), "unpacks to more than 500 MB"),
    "a.html.gz": (lambda path: path.write_bytes(gzip.compress(b"<p>" * 11_000_000, 1)), "10,000,000 tags"),
    "b.html": (lambda path: path.write_text("<div>" * 100_000 + "lost"), "nested more than"),
    "a.json": (lambda path: path.write_text("[" * 100_000 + "]" * 100_000), "is not JSON"),
    "a.xml": (
        lambda path: path.write_text(f'<!DOCTYPE TEI [<!ENTITY e0 "lol">{ENTITIES}]><TEI>&e10;</TEI>'),
        "not well-formed",
    ),
}
CAPPED = """
import resource, sys, kbindex
resource.setrlimit(resource.RLIMIT_AS, (800_000_000, 800_000_000))
try:
    list(kbindex.read_documents(sys.argv[1]))
except kbindex.UserError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
@pytest.mark.parametrize("name", OVERSIZED)
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path, name):
    make, message = OVERSIZED[name]
    make(tmp_path / name)
    run = subprocess.run([sys.executable, "-c", CAPPED, tmp_path / name], capture_output=True, text=True)
    assert message in run.stdout, run.stderr
