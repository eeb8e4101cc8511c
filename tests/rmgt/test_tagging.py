import sys
from importlib.util import find_spec

import polars as pl
import pytest

from classifier import RMGT
from classifier.rmgt import tagging
from classifier.rmgt.bags import synsets_of
from kbindex import UserError, load_lexicon

needs_model = pytest.mark.skipif(
    not find_spec("en_core_web_sm"), reason="spaCy's English model is missing; .ci/spacy-model installs it"
)


@needs_model
@pytest.mark.parametrize("senses", ["frequent", "degree", "pagerank"])
def test_tags_narrow_the_senses(bag_of, senses, monkeypatch):
    monkeypatch.setattr(tagging, "LONGEST", 8)
    found = bag_of(RMGT("synsets", senses, pos_tags=True), "We want to book a room. She reads a good book.")
    lexicon = load_lexicon()
    assert bytes(lexicon.pos[synsets_of(pl.Series(found["book"]), lexicon)]) == b"vn"


@needs_model
def test_a_language_without_a_model_stays_untagged(bag_of, caplog):
    assert bag_of(RMGT("synsets", pos_tags=True), "horse", "eo") == bag_of(RMGT("synsets"), "horse", "eo")
    assert "no model for 'eo'" in caplog.text


def test_says_how_to_install_spacy(bag_of, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(UserError, match=r"kbclassify\[spacy\]"):
        bag_of(RMGT("synsets", pos_tags=True), "horse", "la")
