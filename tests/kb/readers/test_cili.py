from itertools import permutations

import pytest

from kbindex import UserError, remove_sources


@pytest.mark.parametrize("order", list(permutations(range(3)))[::2])
def test_the_map_joins_wordnet_31_in_any_order(kb, order):
    paths = kb.wordnet(version="3.1"), kb.write("ili-map-pwn31.tab", "i46593\t02084071-n\n"), kb.tab()
    for place in order:
        kb.add(paths[place])
    assert kb.senses("Katze", "de")[0].lemmas["en"] == ("dog", "house dog")  # as this invented map has it
    assert "en" not in kb.senses("Hund", "de")[0].lemmas
    remove_sources(["cili-wordnet-3.1"], kb.folder)
    assert "en" not in kb.senses("Katze", "de")[0].lemmas


def test_a_map_of_unknown_version_is_refused(kb):
    with pytest.raises(UserError, match="name it like"):
        kb.add(kb.write("map.tab", "i1\t00001740-a\n"))
