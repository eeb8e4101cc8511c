"""The choices among the method's settings. This module is light, so that the command's help can list them."""

from enum import StrEnum

NEIGHBOURS = 10
"""The k of the graph, as in the paper. More neighbours reach further and blur small classes."""

PERCENTS = range(1, 21)
DRAWS = 30
"""The paper's experiments label each of these percentages, this many times."""


class Features(StrEnum):
    """What a document is a bag of."""

    synsets = "synsets"
    words = "words"
    lsi = "lsi"
    translated = "translated"


DEFAULT_FEATURES = Features.translated
"""It scored best over three corpora: unlike synsets it keeps the names and jargon that wordnets lack."""


class Senses(StrEnum):
    """How a word's synset is chosen."""

    degree = "degree"
    pagerank = "pagerank"
    frequent = "frequent"


class Weighting(StrEnum):
    counts = "counts"
    tfidf = "tfidf"


class Priors(StrEnum):
    """Each class's share of the documents: equal, or as among the labelled ones."""

    uniform = "uniform"
    labels = "labels"


class Sample(StrEnum):
    """Which documents an experiment uses."""

    whole = "whole"
    balanced = "balanced"
    unbalanced = "unbalanced"
