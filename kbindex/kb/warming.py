"""Deriving a large knowledge base's tables ahead of their first use."""

import polars as pl

from kbindex.kb.lexicon import Lexicon
from kbindex.progress import track
from kbindex.senses import sense_priors
from kbindex.text.analysis import Analyser

LANGUAGES = ("en", "de", "fr", "it", "es")
"""The starter's. A dump may have hundreds more that are never used, and some take gigabytes to prepare."""


def warm(lexicon: Lexicon) -> None:
    """Use each of `LANGUAGES` once, which leaves its tables for terms and senses in the cache."""
    for language in track(LANGUAGES, "Preparing the knowledge base", "languages"):
        if language in lexicon.languages:
            Analyser(lexicon, language).analyse_texts(["word"])
            sense_priors(lexicon, language, pl.Series(["word"]))
