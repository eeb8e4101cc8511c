"""The method's settings, and the model that it fits."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from classifier.evidence import word_evidence
from classifier.jointmc.expansion import expand
from classifier.jointmc.search import Searched, run_queries
from classifier.jointmc.topics import TOPICS, latent_topics
from classifier.labels import Labels
from classifier.meaning import Meaning, meanings
from classifier.method import Fit
from classifier.names import class_texts, excluded_terms, pinned_senses
from classifier.predictions import Evidence
from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import Floats, Ints, matrix, scale_columns, unit_rows, with_data
from kbindex.errors import UserError
from kbindex.index.batch import Batch
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import HITS, Index, Queries, idf
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import PIVOT, synset_ids
from kbindex.vocabulary import Vocabulary, pick

CLASS_CUTOFF = Cutoff(fraction=0.1)
"""A class's ranking ends where the match is a small fraction of its best. Higher gains precision."""
DOCUMENT_CUTOFF = Cutoff(count=6, fraction=0.7)
"""A document keeps the classes that come close to its best. Lower gives more labels."""


@dataclass(frozen=True)
class JointMC:
    """JointMC, or with ``glosses=False`` the paper's baseline JointMC-O, which uses the names alone."""

    glosses: bool = True
    topics: int = TOPICS
    source_language: str | None = None
    """Use only the names in this language. By default, each document's language where a class has it."""
    target_language: str | None = None
    """Classify only the documents in this language."""
    class_cutoff: Cutoff | None = None
    """By default `CLASS_CUTOFF`, and none if each document is to get a fixed number of labels."""

    def fit(self, index: Index, taxonomy: Taxonomy, labels: Labels, top_k: int | None) -> Fit:
        model = JointModel(self, taxonomy, index.lexicon)
        cutoff = self.class_cutoff or (Cutoff() if top_k else CLASS_CUTOFF)
        # Pairs that the user has settled are taken out later, and must leave enough behind.
        settled = sum(max(map(len, said.values()), default=0) for said in (labels.accepted, labels.rejected))
        depth = (top_k or DOCUMENT_CUTOFF.count or 1) + settled
        found = [HITS.to_frame()]
        for language in filter(model.covers, index.status()):
            expanded = model.expand(language, index)
            pairs, floors = run_queries(index, expanded.queries, cutoff, depth)
            model.languages[language] = replace(expanded, floors=floors)
            found.append(pairs)
        return Fit(index, labels, model, Searched.of(model, pl.concat(found)))


@dataclass(frozen=True, eq=False)
class Expanded:
    """The classes as queries in one language."""

    queries: Queries
    synsets: Vocabulary
    """Ids, which unlike numbers outlast a change of the knowledge base."""
    origins: sparse.csr_array
    """Like the queries' weights: 1 + the place in `synsets` of the one that each term came through."""
    senses: pl.DataFrame
    """As `Expansion.senses`, with ids for ``synset``."""
    floors: Floats
    """The score at which each class's ranking was cut."""


@dataclass(frozen=True, eq=False)
class JointModel:
    settings: JointMC
    taxonomy: Taxonomy
    lexicon: Lexicon
    languages: dict[str, Expanded] = field(default_factory=dict)
    cutoff: Cutoff = DOCUMENT_CUTOFF

    def covers(self, language: str) -> bool:
        return self.settings.target_language in (None, language)

    def expand(self, language: str, index: Index | None = None) -> Expanded:
        """Without an index there are no latent topics and no idf: senses are the most frequent."""
        classes, settings = self.taxonomy.classes, self.settings
        topics = latent_topics(index, language, settings.topics) if index and settings.glosses else None
        pins = pinned_senses(classes, self.lexicon)
        expansion = expand(self.lexicon, self._names(language), pins, language, topics, settings.glosses)
        table = (
            expansion.terms.filter(pl.col("count") > 0)
            .join(excluded_terms(classes, self.lexicon, language), ["class", "term"], "anti")
            .sort("class", "term", "count", "synset")
            .group_by("class", "term", maintain_order=True)
            .agg(pl.col("count").sum(), pl.col("synset").last())
        )
        terms = Vocabulary.of(table["term"])
        places = table["class"], terms.find(table["term"])
        counts = matrix(*places, (len(classes), len(terms)), table["count"])
        weights = with_data(counts, np.where(counts.data > 1, 1 + np.log(counts.data), counts.data))
        if index:
            weights = scale_columns(
                weights, idf(index.frequencies(language, terms), index.status()[language])
            )
        ids = synset_ids(self.lexicon, table["synset"].to_numpy())
        synsets = Vocabulary.of(ids)
        origins = sparse.csr_array((synsets.find(ids) + 1, places), counts.shape)
        senses = expansion.senses.with_columns(
            synset=synset_ids(self.lexicon, expansion.senses["synset"].to_numpy())
        )
        floors = np.zeros(len(classes), np.float32)
        return Expanded(Queries(language, terms, unit_rows(weights)), synsets, origins, senses, floors)

    def score(self, batch: Batch) -> sparse.csr_array:
        if not self.covers(batch.language):
            return matrix([], [], (len(batch), len(self.taxonomy)))
        expanded = self._expanded(batch.language)
        scores = expanded.queries.scores(batch.terms)
        return with_data(scores, scores.data * (scores.data >= expanded.floors[scores.indices]))

    def explain(self, batch: Batch, rows: Ints, columns: Ints) -> list[tuple[Evidence, ...]]:
        if not len(rows):
            return []
        expanded, vocabulary = self._expanded(batch.language), batch.terms.vocabulary
        gains = batch.terms.vectors()[rows] * expanded.queries.over(vocabulary).T.tocsr()[columns]
        own = expanded.queries.terms.find(vocabulary.strings)

        def origins(terms: Ints, classes: Ints) -> Ints:
            places = np.asarray(expanded.origins[classes, own[terms]]) - 1
            return self.lexicon.synsets.find(pick(expanded.synsets.strings, places))

        return word_evidence(batch, self.lexicon, rows, columns, gains, origins)

    def reason(self, language: str) -> str:
        if self.covers(language):
            return "it shares too few words with any class"
        return f"it is not in the target language, {self.settings.target_language}"

    def meanings(self, languages: list[str]) -> list[Meaning]:
        expanded = {language: self._expanded(language) for language in languages if self.covers(language)}
        every = [each.senses for each in expanded.values()] or [self._expanded(PIVOT).senses]
        senses = pl.concat(every).group_by("class", "term", "synset").agg(pl.col("weight").mean())
        senses = senses.with_columns(synset=self.lexicon.synsets.find(senses["synset"]))
        terms = {language: (each.queries.terms, each.queries.weights) for language, each in expanded.items()}
        return meanings(self.taxonomy, self.lexicon, senses, terms)

    def _expanded(self, language: str) -> Expanded:
        return self.languages.get(language) or self.languages.setdefault(language, self.expand(language))

    def _names(self, target: str) -> pl.DataFrame:
        """One name for each class: the task is multilingual where it is in `target`, else cross-lingual."""
        language = pl.col("language")
        ranked = self._all_names.sort("class", language != target, language != PIVOT, maintain_order=True)
        return ranked.filter(pl.col("class").is_first_distinct())

    @cached_property
    def _all_names(self) -> pl.DataFrame:
        classes, source = self.taxonomy.classes, self.settings.source_language
        if source:
            texts = [class_.names.get(source) or class_.names.get("und") for class_ in classes]
            if None in texts:
                lacking = classes[texts.index(None)].id
                raise UserError(
                    f"class {lacking!r} has no name in {source!r}; choose another source language"
                )
            classes = tuple(
                replace(each, names={source: text or ""}) for each, text in zip(classes, texts, strict=True)
            )
        return class_texts(classes, self.lexicon).filter(kind="name")
