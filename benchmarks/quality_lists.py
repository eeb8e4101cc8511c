"""The default method with only a few of a corpus's classes, so that most documents belong to none."""

import random
from collections import Counter
from dataclasses import replace
from statistics import fmean

from markdown_table import heading, row
from quality_corpus import Corpora, Corpus

from classifier import Class, Labels, evaluate, predict_indexed

SIZES = 1, 2, 3, 5
DRAWS = 5
LEAST_DOCUMENTS = 50


def lists(corpora: Corpora) -> None:
    heading("Short lists, own cutoff, macro-F1", "Corpus", *(f"{size} listed" for size in SIZES))
    for corpus in corpora("debian", "tib", "sib200"):
        sizes = Counter(classes[0] for classes in corpus.gold.complete.values())
        pool = [each for each in corpus.taxonomy.classes if sizes[each.id] >= LEAST_DOCUMENTS]
        draw = random.Random(0).sample
        row(corpus.name, *(fmean(_score(corpus, draw(pool, size)) for _ in range(DRAWS)) for size in SIZES))


def _score(corpus: Corpus, classes: list[Class]) -> float:
    short = replace(corpus.taxonomy, classes=tuple(classes))
    gold = {id: tuple(filter(short.columns.__contains__, own)) for id, own in corpus.gold.complete.items()}
    return evaluate(predict_indexed(corpus.fit(taxonomy=short)), Labels(gold), at=(1,)).macro.f1
