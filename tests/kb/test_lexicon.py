import gc
import subprocess
import sys

from kbindex import load_lexicon, look_up, remove_sources
from kbindex.kb.importing import STARTER

LOAD = """
import sys, kbindex
lexicon = kbindex.load_lexicon(sys.argv[1])
print(lexicon.fingerprint, len(lexicon.names("de")), "sqlalchemy" in sys.modules)
"""


def test_two_processes_unpack_the_starter_at_once(tmp_path):
    assert STARTER.stat().st_size <= 8_000_000
    both = [
        subprocess.Popen([sys.executable, "-c", LOAD, tmp_path], stdout=subprocess.PIPE) for _ in range(2)
    ]
    results = {tuple(process.communicate()[0].decode().split()[:2]) for process in both}
    lexicon = load_lexicon(tmp_path)
    assert results == {(lexicon.fingerprint, "19857")}
    assert (len(lexicon.synsets), lexicon.languages) == (117_659, ("de", "en", "es", "fr", "it"))
    dog = look_up("Hund", ["de"], lexicon)[0]
    assert dog.lemmas["en"][0] == "dog"
    assert dog.glosses["en"].split() == sorted(set(dog.glosses["en"].split()))


def test_a_fresh_cache_needs_no_sqlalchemy(kb):
    kb.add(kb.tab())
    fingerprint = kb.lexicon.fingerprint
    printed = subprocess.check_output([sys.executable, "-c", LOAD, kb.folder], text=True)
    assert printed.split() == [fingerprint, "2", "False"]


def test_a_snapshot_outlives_a_change_and_is_cleared_afterwards(kb):
    kb.add(kb.tab())
    old = kb.lexicon
    kb.add(kb.pets())
    remove_sources(["small-net-deu"], kb.folder)
    assert kb.lexicon.languages == ("en",)
    assert old.names("de")["name"].to_list() == ["Hund", "Katze"]  # loaded only now
    cache = old.cache
    del old
    gc.collect()
    kb.add(kb.pets())
    assert not cache.exists()
    assert kb.lexicon.cache.exists()


def test_an_emptied_knowledge_base_stays_empty(kb):
    kb.add(kb.tab())
    remove_sources(["small-net-deu"], kb.folder)
    lexicon = kb.lexicon
    assert (lexicon.languages, lexicon.senses("de").shape, len(lexicon.relations)) == ((), (0, 0), 0)
