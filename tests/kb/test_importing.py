import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from kbindex import UserError, list_sources, remove_sources
from kbindex.concepts import concept_graph
from kbindex.kb import importing
from kbindex.senses import sense_priors
from kbindex.text.analysis import analyser


@pytest.fixture
def large(kb):
    """A new edition of `kb.tab()`, so large that it reaches the disk before it is committed."""
    words = [f"word {number}" * 5 for number in range(60_000)]
    rows = {
        "sense": {"synset": "i1", "language": "de", "lemma": words},
        "synset": {"synset": "i1", "pos": "a"},
    }
    return kb.dump("large.jsonl", {"source": "small-net-deu"}, rows)


def state(kb):
    """What the store holds, with the arrays built afresh from its rows."""
    shutil.rmtree(kb.folder / "caches", ignore_errors=True)
    return list_sources(kb.folder), kb.lexicon.spellings("de").rows()


def test_importing_twice_changes_nothing(kb):
    paths = kb.wordnet(), kb.pets(), kb.tab(), kb.tab("copy.tab")
    assert [each.counts.senses for each in kb.add(*paths).sources] == [4, 2, 17]
    before = (kb.folder / "store.sqlite").read_bytes()
    assert {each.outcome for each in kb.add(*paths).sources} == {"unchanged"}
    assert (kb.folder / "store.sqlite").read_bytes() == before


def test_a_changed_source_replaces_the_old_one(kb, large, caplog):
    kb.add(large)
    assert kb.senses("Hund", "de") == []
    assert kb.add(kb.tab()).sources[0].outcome == "replaced"
    assert kb.lexicon.lemmas("de").strings.to_list() == ["hund", "katze"]
    assert "replacing small-net-deu" in caplog.text


def test_removing_a_source_restores_the_state_before_it(kb):
    kb.add(kb.pets(), kb.tab())
    before = kb.lexicon.fingerprint, state(kb), kb.senses("dog")
    kb.add(kb.wordnet())
    with pytest.raises(UserError, match="no source 'wordnet'"):
        remove_sources(["pets-1", "wordnet"], kb.folder)
    remove_sources(["wordnet-3.0"], kb.folder)
    assert (kb.lexicon.fingerprint, state(kb), kb.senses("dog")) == before


def test_the_language_filter_never_empties_a_source(kb):
    kb.add(kb.wordnet())
    report = kb.add(kb.wordnet(), kb.tab(), languages=["deu"])
    assert [each.source.name for each in report.sources] == ["small-net-deu"]
    assert kb.lexicon.languages == ("de", "en")
    with pytest.raises(UserError, match="nothing to import in fr"):
        kb.add(kb.tab(), languages=["fr"])


@pytest.mark.parametrize("content", ["", "hello", "<LexicalResource><Lexicon"])
def test_one_bad_file_stops_the_whole_import(kb, content):
    kb.add(kb.tab())
    before = state(kb)
    with pytest.raises(UserError, match=r"bad\.xml"):
        kb.add(kb.pets(), kb.write("bad.xml", content))
    assert state(kb) == before


def test_a_missing_file_is_named(kb):
    with pytest.raises(UserError, match=r"nowhere\.xml"):
        kb.add(kb.root / "nowhere.xml")


def test_a_large_store_is_indexed_by_the_import(kb, monkeypatch):
    monkeypatch.setattr(importing, "LARGE_STORE", 3)
    kb.add(kb.tab())
    prepared = set(kb.folder.glob("caches/*/**/*"))
    terms = analyser(kb.lexicon, "de").analyse_texts(["Hunde"])
    assert sense_priors(kb.lexicon, "de", terms.vocabulary.strings).nnz == 1
    assert len(concept_graph(kb.lexicon).core) == 2
    assert set(kb.folder.glob("caches/*/**/*")) == prepared


@contextmanager
def paused_import(kb, path):
    """A process that has written all of `path` and commits when it reads a line."""
    script = """
import sys, kbindex
from kbindex.kb.store import Store
add = Store.add
Store.add = lambda *arguments: (add(*arguments), print(flush=True), input())
kbindex.import_sources([sys.argv[1]], folder=sys.argv[2])
"""
    command = [sys.executable, "-c", script, path, kb.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline()
            assert (kb.folder / "store.sqlite-wal").stat().st_size > 1_000_000
            yield process
        finally:
            process.kill()


def test_a_killed_import_leaves_the_store_whole(kb, large):
    kb.add(kb.tab())
    before = state(kb)
    with paused_import(kb, large) as process:
        process.kill()
    assert state(kb) == before
    assert kb.add(large).sources[0].outcome == "replaced"


def test_readers_see_the_old_state_until_the_import_ends(kb, large):
    kb.add(kb.tab())
    before = state(kb)
    with paused_import(kb, large) as process:
        assert state(kb) == before
        process.communicate(b"\n")
    assert len(kb.lexicon.lemmas("de")) == 60_000


@pytest.mark.parametrize("during", ["kbindex.kb.staging.Staging.add", "kbindex.kb.store.Store.add"])
def test_running_out_of_room_leaves_the_store_whole(kb, large, during):
    pytest.importorskip("resource")
    kb.add(kb.tab())
    before = state(kb)
    script = f"""
import resource, sys, kbindex, kbindex.kb.importing
step = {during}
limit = resource.RLIMIT_FSIZE, (500_000, 500_000)
{during} = lambda *arguments: (resource.setrlimit(*limit), step(*arguments))
try:
    kbindex.import_sources([sys.argv[1]], folder=sys.argv[2])
except kbindex.UserError as error:
    print(error)
"""
    assert "nothing was changed" in subprocess.check_output(
        [sys.executable, "-c", script, large, kb.folder], text=True
    )
    assert state(kb) == before
