"""Search by topic: one class as a query, and its ranked documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from classifier.evidence import word_evidence
from classifier.highlighting import Passage, best_passage, highlight
from classifier.jointmc.expansion import class_terms
from classifier.meaning import Meaning, meanings
from classifier.names import class_texts, pinned_senses
from classifier.predictions import Evidence
from classifier.taxonomy.classes import Class, Taxonomy
from kbindex.arrays import Floats, Ints, matrix
from kbindex.concepts import concept_graph
from kbindex.corpus.document import Document
from kbindex.errors import UserError
from kbindex.index.batch import Batch
from kbindex.index.cutoff import Cutoff
from kbindex.index.interface import HITS, Index, Queries, idf
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import is_noun, lemmas_of, pivot_first
from kbindex.text.language import UNDETERMINED
from kbindex.text.lemmas import inflections
from kbindex.text.stopwords import stopwords
from kbindex.text.tokens import fold
from kbindex.vocabulary import Vocabulary

QUERY_CUTOFF = Cutoff(count=20, fraction=0.1)
LONGEST_TOPIC = 500
"""Characters. A longer text is a document: classify it instead."""

NON_NOUN = 0.3
"""A topic is usually a noun, so its words' other senses count this much."""
RARE_SENSE = 0.3
"""A sense is passed over if it is less likely than this, against its word's likeliest."""
INNER_WORD = 0.3
"""What "energy" counts inside "solar energy"."""
NEAR_SYNSETS = 2000
TERMS = 200
"""The walk's nearest synsets give at most this many terms a language. More find more, and slow a server."""
FLATNESS = 0.4
"""The power of a synset's closeness. Lower gives related concepts more weight against the topic's own."""
OWN_WORD = 0.25
"""What the topic's own spelling adds, against its nearest synset."""


@dataclass(frozen=True)
class Hit:
    document: Document
    score: float
    evidence: tuple[Evidence, ...]
    title: Passage
    """The document's title, with the evidence marked."""
    passage: Passage
    """The stretch of its text with the most evidence."""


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
    senses: Sequence[str] = (),
    cutoff: Cutoff = QUERY_CUTOFF,
) -> Answer:
    """Rank the documents of every language for a topic in any language.

    `senses` are synset ids, as the answer's `meaning` lists them. They replace their words' other senses.
    """
    if not any(map(str.isalnum, topic)):
        raise UserError("the topic has no words; give one such as 'renewable energy'")
    if len(topic) > LONGEST_TOPIC:
        raise UserError(f"the topic has over {LONGEST_TOPIC} characters; give a few words")
    lexicon = index.lexicon
    class_ = Class(
        topic, {language or _plain_language(index, topic): topic}, senses=tuple(dict.fromkeys(senses))
    )
    words = _choose_senses(lexicon, class_)
    synsets, closeness = _surroundings(lexicon, words)
    tables = {each: _terms(index, each, words, synsets, closeness) for each in index.status()}
    # One scale for all languages: one with few of the topic's terms must not have them count for more.
    length = max((np.linalg.norm(table["weight"]) for table in tables.values()), default=0) or 1.0
    queries = {each: _queries(each, table, float(length)) for each, table in tables.items()}
    found = [index.search(each, cutoff) for each in queries.values() if len(each.terms)]
    best = cutoff.apply(pl.concat([HITS.to_frame(), *found]), "query", "place")

    def explain(batch: Batch) -> list[tuple[Evidence, ...]]:
        own, vocabulary = queries[batch.language], batch.terms.vocabulary
        gains = batch.terms.vectors() * own.over(vocabulary).T
        origins = tables[batch.language]["synset"].to_numpy()

        def synsets_of(terms: Ints, _: Ints) -> Ints:
            return origins[own.terms.find(vocabulary.strings.gather(terms))]

        rows = np.arange(len(batch))
        return word_evidence(batch, lexicon, rows, rows, gains.tocsr(), synsets_of)

    shown = words.filter("outermost").select("class", "term", "synset", "weight")
    terms = {each: (own.terms, own.weights) for each, own in queries.items()}
    meaning = meanings(Taxonomy((class_,)), lexicon, shown, terms)[0]
    scores, places = dict(best.select("place", "score").iter_rows()), best["place"].sort().to_numpy()
    documents = dict(zip(places.tolist(), index.documents(places), strict=True))
    hits: dict[int, Hit] = {}
    for each in {document.language for document in documents.values() if document.language}:
        for batch in index.batches(each, places):
            hits |= hits_of(documents, scores, batch, explain(batch))
    return Answer(meaning, tuple(hits[place] for place in scores))


def prepare_search(index: Index) -> None:
    """Build the caches that `query` reads, so that the first one is as quick as the rest."""
    query(index, "topic", language=UNDETERMINED)  # tries every language of the knowledge base


def hits_of(
    documents: Mapping[int, Document],
    scores: Mapping[int, float],
    batch: Batch,
    evidence: list[tuple[Evidence, ...]],
) -> dict[int, Hit]:
    """A batch's documents with their evidence marked. The mappings are all by place."""
    places = batch.places.tolist()
    texts = [documents[place].title for place in places] + [documents[place].text for place in places]
    marked = highlight(texts, batch.language, 2 * evidence)
    return {
        place: Hit(documents[place], round(scores[place], 4), own, title, best_passage(text))
        for place, own, title, text in zip(places, evidence, marked, marked[len(places) :], strict=False)
    }


def _plain_language(index: Index, topic: str) -> str:
    """A language that has each word as spelt, or else one of the documents' that has it inflected.

    It saves loading every language's inflections to find one.
    """
    lexicon, words = index.lexicon, fold(pl.Series([topic]))[0].split()
    languages = pivot_first(lexicon.languages)
    tries = [(each, False) for each in languages] + [
        (each, True) for each in languages if each in index.status()
    ]
    for language, inflected in tries:
        content = pl.Series([word for word in words if word not in stopwords(language)], dtype=pl.String)
        lemmas = inflections(language).lemmatise(content) if inflected else content
        if len(lemmas) and (lexicon.lemmas(language).find(lemmas) >= 0).all():
            return language
    return UNDETERMINED


def _choose_senses(lexicon: Lexicon, class_: Class) -> pl.DataFrame:
    """The topic's terms with every candidate ``synset``, and its ``weight``: its share of the term."""
    if unknown := [id_ for id_ in class_.senses if lexicon.synsets.find([id_])[0] < 0]:
        raise UserError(f"there is no synset {unknown[0]!r}; search without it to see the senses' ids")
    words = class_terms(lexicon, class_texts([class_], lexicon)).sort("term", "synset")
    pins = pinned_senses([class_], lexicon)
    synsets = words["synset"].to_numpy()
    likely = pl.col("prior") * pl.Series(np.where(np.append(is_noun(lexicon), True)[synsets], 1, NON_NOUN))
    pinned, weight = pl.col("synset").is_in(pins["synset"].implode()), pl.col("weight")
    chosen = (
        words.with_columns(weight=likely)
        .with_columns(
            weight=pl.when(pinned.any().over("term"))
            .then(pinned.cast(pl.Float64))
            .otherwise(weight * (weight >= RARE_SENSE * weight.max().over("term")))
        )
        .with_columns((weight / weight.sum().over("term")).fill_nan(0))
    )
    # A pinned sense that is none of the words' own is added to them.
    added = pins.join(chosen, "synset", "anti").with_columns(term=pl.lit(""), outermost=True, weight=1.0)
    share = pl.when("outermost").then(1.0).otherwise(INNER_WORD)
    return pl.concat([chosen, added], how="diagonal_relaxed").with_columns(share=share)


def _surroundings(lexicon: Lexicon, words: pl.DataFrame) -> tuple[Ints, Floats]:
    """The synsets nearest to the chosen senses, and their closeness, which is 1 for the nearest."""
    chosen = words.filter(pl.col("synset") >= 0, pl.col("weight") > 0)
    if chosen.is_empty():
        return np.zeros(0, np.int32), np.zeros(0, np.float32)
    weights = chosen["weight"] * chosen["share"]
    seeds = matrix(np.zeros(len(chosen)), chosen["synset"], (1, len(lexicon.synsets)), weights)
    walked, ratios = concept_graph(lexicon).affinities(seeds)
    # A sense without any link is beyond the walk, and still what the user means.
    closeness = np.zeros(len(lexicon.synsets), np.float32)
    closeness[walked] = ratios[:, 0] / (ratios.max() or 1)
    closeness[seeds.indices] = np.maximum(closeness[seeds.indices], seeds.data / seeds.data.max())
    near = np.argpartition(-closeness, min(NEAR_SYNSETS, len(closeness) - 1))[:NEAR_SYNSETS]
    return near, closeness[near] ** FLATNESS


def _terms(
    index: Index, language: str, words: pl.DataFrame, synsets: Ints, closeness: Floats
) -> pl.DataFrame:
    """``term`` (sorted), ``weight`` and ``synset``: what to look for in a language's documents."""
    lemmas = lemmas_of(index.lexicon, language, synsets).tocoo()
    related = pl.DataFrame(
        {
            "term": index.lexicon.lemmas(language).strings.gather(lemmas.col),
            "weight": lemmas.data * closeness[lemmas.row],
            "synset": synsets[lemmas.row],
        }
    )
    # What the knowledge base lacks may be a name, which every language spells alike.
    is_unknown = pl.col("synset") < 0
    own = words.filter(is_unknown | (pl.col("language") == language), pl.col("term").is_first_distinct())
    spelt = own.select("term", weight=pl.col("share") * pl.when(is_unknown).then(1).otherwise(OWN_WORD))
    table = (
        pl.concat([spelt, related], how="diagonal_relaxed")
        .sort("term", "weight", "synset")
        .group_by("term", maintain_order=True)
        .agg(pl.col("weight").sum(), pl.col("synset").drop_nulls().last().fill_null(-1))
    )
    frequencies = index.frequencies(language, Vocabulary(table["term"]))
    weights = table["weight"].to_numpy() * idf(frequencies, index.status()[language]) * (frequencies > 0)
    weighted = table.with_columns(weight=weights).filter(pl.col("weight") > 0)
    return weighted.sort("weight", descending=True, maintain_order=True).head(TERMS).sort("term")


def _queries(language: str, table: pl.DataFrame, length: float) -> Queries:
    size = len(table)
    weights = matrix(np.zeros(size), np.arange(size), (1, size), table["weight"] / length)
    return Queries(language, Vocabulary(table["term"]), weights)
