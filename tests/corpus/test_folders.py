import io
import os
import shutil
import zipfile

import pytest

from kbindex import read_documents


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.fixture
def folder(write, tmp_path):
    for name in ("z.txt", "b/é.md", "b/c/1001", ".git/config", "b/~$lock.docx", "__MACOSX/z.txt"):
        write(f"in/{name}", f"text of {name}")
    return tmp_path / "in"


def test_nested_folders_in_order_without_hidden_files(folder):
    assert [document.id for document in read_documents(folder)] == ["b/c/1001", "b/é.md", "z.txt"]


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_equals_its_folder(folder, tmp_path, kind):
    archive = shutil.make_archive(tmp_path / "all", kind, folder)
    assert list(read_documents(archive)) == list(read_documents(folder))


def test_links_are_followed_but_not_in_circles(folder, write):
    (folder / "b/up").symlink_to(folder)
    (folder / "more").symlink_to(write("elsewhere/x.txt", "x").parent)
    (folder / "broken.txt").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.txt")
    corpus = read_documents(folder)
    assert [document.id for document in corpus] == ["b/c/1001", "b/é.md", "broken.txt", "more/x.txt", "z.txt"]
    assert corpus.unreadable == [str(folder / "broken.txt")]


def test_archives_within_archives(write):
    inner = zipped({"../x.txt": "deep"})
    assert [d.id for d in read_documents(write("a.zip", zipped({"in.zip": inner})))] == ["in.zip/../x.txt"]
    for _ in range(5):
        inner = zipped({"in.zip": inner})
    (document,) = read_documents(write("a.zip", inner))
    assert "nested more than 5 deep" in document.problem
