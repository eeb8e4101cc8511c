import pytest

import kbindex


def test_a_temporary_index_is_deleted(lexicon):
    with kbindex.temporary_index(lexicon) as index:
        index.add([kbindex.Document("a", "dog", language="en")])
        assert index.folder.exists()
    assert not index.folder.exists()


def test_only_servers_have_shards(tmp_path, lexicon):
    with pytest.raises(kbindex.UserError, match="leave out --shards"):
        kbindex.open_index(tmp_path / "index", create=True, lexicon=lexicon, shards=2)


@pytest.mark.parametrize("start", ["htps://me:hunter2@", "me:hunter2@", "", "http//me:hunter2@"])
def test_a_mistyped_address_does_not_become_a_folder(tmp_path, monkeypatch, lexicon, start):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(kbindex.UserError, match="not well formed") as error:
        kbindex.open_index(f"{start}127.0.0.1:9/documents", create=True, lexicon=lexicon)
    assert "hunter2" not in str(error.value)
    assert not list(tmp_path.iterdir())
