"""Parts of speech from spaCy, which narrow a word's candidate senses."""

import logging
from functools import cache
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np

from kbindex.arrays import Ints
from kbindex.errors import UserError
from kbindex.progress import track
from kbindex.text.tokens import Tokens

logger = logging.getLogger(__name__)

LETTERS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
LONGEST = 1000
"""Tokens that the tagger sees at once; its memory grows with them."""

_ONE_AT_A_TIME = Lock()
"""A spaCy model is not safe to share between threads."""


def parts_of_speech(tokens: Tokens, language: str) -> Ints:
    """For each token the ``ord`` of n, v, a or r; 0 for another kind, or if the language has no model."""
    with _ONE_AT_A_TIME:
        tagger = _tagger(language)
        return _tag(tagger, tokens) if tagger and len(tokens) else np.zeros(len(tokens.ids), np.uint8)


def _tag(tagger: Any, tokens: Tokens) -> Ints:
    from spacy.parts_of_speech import IDS
    from spacy.tokens import Doc

    codes = np.zeros(max(IDS.values()) + 1, np.uint8)
    codes[[IDS[tag] for tag in LETTERS]] = [ord(letter) for letter in LETTERS.values()]
    words = tokens.words.strings.gather(tokens.ids).to_list()
    texts = (
        Doc(tagger.vocab, words[start : min(start + LONGEST, end)])
        for first, end in pairwise(tokens.bounds.tolist())
        for start in range(first, end, LONGEST)
    )
    tagged = track(tagger.pipe(texts, batch_size=32), "Tagging", "texts")
    return codes.take(np.concatenate([text.to_array("POS") for text in tagged]).astype(np.int64))


@cache
def _tagger(language: str) -> Any:
    try:
        import spacy
    except ImportError:
        raise UserError("--pos-tags needs spaCy; run: pip install 'kbclassify[spacy]'") from None
    installed = sorted(spacy.util.get_installed_models())
    remedy = "install one with 'python -m spacy download NAME', or leave out --pos-tags"
    if not installed:
        raise UserError(f"spaCy has no model; {remedy}")
    for name in installed:
        if name.startswith(f"{language}_"):
            return spacy.load(name, exclude=["parser", "ner", "lemmatizer", "senter"])
    logger.warning("spaCy has no model for %r, whose words stay untagged; %s", language, remedy)
    return None
