"""What the embedded index promises beyond the contract: a write counts whole or not at all."""

import json
import signal
import subprocess
import sys

import pytest

import kbindex
from kbindex import Document, UserError
from kbindex.index import batch as batching
from kbindex.index.embedded import MANIFEST, EmbeddedIndex

OLD = [Document("a", "The old dog.", language="en"), Document("b", "The old cat.", language="en")]
NEW = [Document(id_, "A new bird.", language="en") for id_ in "acde"]

KILLED_WRITE = """
import os, signal, sys
import kbindex
from kbindex.index.embedded import EmbeddedIndex

folder, step = sys.argv[1:]
real = getattr(EmbeddedIndex, step)

def die_after(*arguments):
    real(*arguments)
    os.kill(os.getpid(), signal.SIGKILL)

setattr(EmbeddedIndex, step, die_after)
kbindex.open_index(folder).add([kbindex.Document(id_, "A new bird.", language="en") for id_ in "acde"])
"""


@pytest.fixture
def index(tmp_path, lexicon):
    index = kbindex.open_index(tmp_path / "index", create=True, lexicon=lexicon)
    index.add(OLD)
    return index


def reopened(index):
    again = kbindex.open_index(index.folder, lexicon=index.lexicon)
    documents = again.documents(again.ids()["place"].to_numpy())
    assert sum(map(len, again.batches("en"))) == len(documents)
    return documents


def segments(index):
    return list((index.folder / "segments").iterdir())


@pytest.mark.parametrize("step", ["_write_segment", "_delete", "_join_small_segments"])
def test_a_killed_write_changes_nothing(index, step, shared_home, monkeypatch):
    monkeypatch.setenv("KBCLASSIFY_HOME", str(shared_home))
    killed = subprocess.run([sys.executable, "-c", KILLED_WRITE, index.folder, step])
    assert killed.returncode == -signal.SIGKILL
    assert len(segments(index)) > 1
    assert reopened(index) == OLD
    index.add(NEW)
    assert reopened(index) == [OLD[1], *NEW]
    assert len(segments(index)) == 1


@pytest.mark.parametrize("failure", [UserError, KeyboardInterrupt])
def test_a_failing_input_changes_nothing(index, monkeypatch, failure):
    def failing():
        yield from NEW
        raise failure

    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 1)
    with pytest.raises(failure):
        index.add(failing())
    assert (reopened(index), index.status(), len(segments(index))) == (OLD, {"en": 2}, 1)


def test_a_full_disk_at_the_last_step_changes_nothing(index, monkeypatch):
    def fail(_):
        raise OSError("no space left")

    monkeypatch.setattr(EmbeddedIndex, "_write_manifest", fail)
    for change in (lambda: index.add(NEW), lambda: index.remove(["a"])):
        with pytest.raises(OSError, match="no space"):
            change()
        assert (reopened(index), index.status()) == (OLD, {"en": 2})


def test_a_newer_format_is_refused(index):
    (index.folder / MANIFEST).write_text(json.dumps({"format": 2}))
    for use in (lambda: reopened(index), lambda: index.add(NEW)):
        with pytest.raises(UserError, match="newer kbclassify"):
            use()
    assert len(segments(index)) == 1


def test_a_damaged_manifest_is_named(index):
    (index.folder / MANIFEST).write_text("{")
    with pytest.raises(UserError, match=f"{MANIFEST}: damaged"):
        reopened(index)


def test_a_folder_of_other_files_is_left_alone(tmp_path, lexicon):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match="holds other files"):
        kbindex.open_index(tmp_path, create=True, lexicon=lexicon)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_reader_is_told_when_a_writer_overtakes_it(index):
    kbindex.open_index(index.folder, lexicon=index.lexicon).add(NEW)
    for read in (index.ids, lambda: list(index.batches("en"))):
        with pytest.raises(UserError, match="changed by another program"):
            read()


def test_small_additions_rewrite_little_and_leave_few_segments(tmp_path, lexicon):
    def documents(numbers):
        return [Document(str(number), "The bank lends money.", language="en") for number in numbers]

    index = kbindex.open_index(tmp_path / "index", create=True, lexicon=lexicon)
    index.add(documents(range(1000)))
    (large,) = index.folder.glob("segments/*")
    for number in range(1000, 1040):
        index.add(documents([number]))
    assert large.exists()
    assert len(list(index.folder.glob("segments/*"))) <= 4
    assert index.ids()["id"].to_list() == list(map(str, range(1040)))


def test_adding_inverts_the_new_documents_and_leaves_the_others_alone(indexed, monkeypatch):
    monkeypatch.setattr("kbindex.index.embedded.SMALL_SEGMENT", 0)
    index = indexed(["Solar panels", "Wind turbines"])

    def files():
        return {file: file.stat().st_mtime_ns for file in index.folder.glob("segments/**/*")}

    before = files()
    index.add([Document("new", "Coal mines", language="en")])
    assert before.items() < files().items()
    assert len(list(index.folder.glob("segments/*/postings-*"))) == 2
