"""Search by topic: one class as a query, and its ranked documents."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from classifier.jointmc.method import JointMC, JointModel
from classifier.meaning import Meaning
from classifier.predictions import Evidence
from classifier.taxonomy.classes import Class, Taxonomy
from kbindex.corpus.document import Document
from kbindex.errors import UserError
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import HITS, Index
from kbindex.text.language import UNDETERMINED

QUERY_CUTOFF = Cutoff(count=20, fraction=0.1)


@dataclass(frozen=True)
class Hit:
    document: Document
    score: float
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Answer:
    meaning: Meaning
    hits: tuple[Hit, ...]
    """Best first."""


def query(
    index: Index,
    topic: str,
    *,
    language: str | None = None,
    senses: tuple[str, ...] = (),
    cutoff: Cutoff = QUERY_CUTOFF,
) -> Answer:
    """Rank the documents of every language for a topic in any language. `senses` pins synsets."""
    if not any(map(str.isalnum, topic)):
        raise UserError("the topic has no words; give one such as 'renewable energy'")
    taxonomy = Taxonomy((Class(topic, {language or UNDETERMINED: topic}, senses=senses),))
    model = JointModel(JointMC(), taxonomy, index.lexicon)
    model.languages.update({each: model.expand(each, index) for each in index.status()})
    found = [index.search(expanded.queries, cutoff) for expanded in model.languages.values()]
    best = cutoff.apply(pl.concat([HITS.to_frame(), *found]), "query", "place")

    places = np.sort(best["place"].to_numpy())
    documents = dict(zip(places.tolist(), index.documents(places), strict=True))
    evidence: dict[int, tuple[Evidence, ...]] = {}
    for each in model.languages:
        for batch in index.batches(each, places):
            reasons = model.explain(batch, np.arange(len(batch)), np.zeros(len(batch), int))
            evidence.update(zip(batch.places.tolist(), reasons, strict=True))
    hits = (Hit(documents[place], round(score, 4), evidence[place]) for _, place, score in best.iter_rows())
    return Answer(model.meanings(list(model.languages))[0], tuple(hits))
