"""Deriving a large knowledge base's tables ahead of their first use."""

from collections.abc import Callable

import polars as pl

from kbindex.concepts import concept_graph
from kbindex.domains import domain_affinities, subject_domains
from kbindex.graph import relation_links
from kbindex.kb.layout import STARTER_LANGUAGES
from kbindex.kb.lexicon import Lexicon
from kbindex.progress import track
from kbindex.senses import commonness, sense_priors
from kbindex.text.analysis import Analyser


def warm(lexicon: Lexicon) -> None:
    """Use the starter's languages and the concept graph once, which leaves their tables in the cache.

    A dump may have hundreds more languages that are never used, and some take gigabytes to prepare.
    """
    for language in track(STARTER_LANGUAGES, "Preparing the knowledge base", "languages"):
        if language in lexicon.languages:
            Analyser(lexicon, language).analyse_texts(["word"])
            sense_priors(lexicon, language, pl.Series(["word"]))
            lexicon.unload()
    steps: list[Callable[[Lexicon], object]] = [commonness, relation_links, concept_graph, _domains]
    for prepare in track(steps, "Preparing the concept graph", "steps"):
        prepare(lexicon)
        lexicon.unload()


def _domains(lexicon: Lexicon) -> None:
    domain_affinities(lexicon, subject_domains(lexicon))
