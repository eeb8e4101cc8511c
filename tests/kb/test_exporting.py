import pytest

from kbindex import UserError, export_sources, list_sources


@pytest.mark.parametrize("name", ["kb.jsonl", "kb.jsonl.gz", "kb.jsonl.xz"])
def test_a_dump_comes_back_the_same(kb, other_kb, name):
    kb.add(kb.wordnet(), kb.pets(), kb.tab())
    export_sources(kb.root / name, folder=kb.folder)
    other_kb.add(kb.root / name)
    assert list_sources(other_kb.folder) == list_sources(kb.folder)
    assert other_kb.senses("dog") == kb.senses("dog")


def test_full_glosses_win_over_reduced_ones(kb, other_kb):
    kb.add(kb.wordnet(), kb.tab())
    dump = kb.root / "reduced.jsonl"
    export_sources(dump, ["wordnet-3.0"], reduce_glosses=True, folder=kb.folder)
    assert [each.outcome for each in kb.add(dump).sources] == ["unchanged"]
    other_kb.add(dump)
    assert other_kb.senses("dog")[0].glosses == {"en": "barks pet"}
    other_kb.add(kb.pets())
    assert other_kb.senses("dog")[0].glosses == {"en": "a pet that barks & wags"}


def test_the_store_is_not_overwritten(kb):
    kb.add(kb.tab())
    with pytest.raises(UserError, match="elsewhere"):
        export_sources(kb.folder / "store.sqlite", folder=kb.folder)
