"""What the texts that describe a class may mean."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.weighting import COGNATE_LETTERS, spellings
from classifier.names import pinned_senses, terms_of
from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import Floats, matrix, row_numbers, scale_columns, selector, unit_rows, with_data
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import PIVOT, is_noun, sense_priors

KIND_WEIGHTS = {"name": 1.0, "alternative": 1.0, "description": 0.7, "relative": 0.25}
"""The weight of all a class's texts of one kind together. A relative is a parent or a child."""
INNER_WORD = 0.3
"""The weight of "computer" within "computer network", when the knowledge base knows the whole."""
NOT_A_NOUN = 0.3
"""Classes are named by nouns, so other senses weigh this much."""
COGNATE_LIKENESS = 0.85
"""The share of letters that a word must have in common with an English one to be taken for it."""


@dataclass(frozen=True, eq=False)
class Seeds:
    words: pl.DataFrame
    """``class``, ``kind``, ``term`` and ``weight``, which sums to 1 for each class."""
    senses: sparse.csr_array
    """Words × synsets, each row summing to 1, or empty for an unknown word."""

    def of_classes(self, classes: int) -> sparse.csr_array:
        """Classes × synsets."""
        shape = classes, len(self.words)
        return matrix(self.words["class"], np.arange(shape[1]), shape, self.words["weight"]) @ self.senses

    @property
    def unknown(self) -> pl.DataFrame:
        return self.words.filter(np.diff(self.senses.indptr) == 0)

    def table(self, lexicon: Lexicon) -> pl.DataFrame:
        """``class``, ``term``, ``synset`` (an id, null if unknown) and ``weight``, for the names alone."""
        known = self.words[row_numbers(self.senses)].with_columns(
            synset=lexicon.synsets.strings.gather(self.senses.indices), weight=self.senses.data
        )
        rows = pl.concat([known, self.unknown.drop("weight")], how="diagonal").filter(kind="name")
        return rows.select("class", "term", "synset", "weight").unique(
            ["class", "term", "synset"], keep="first"
        )


def choose_senses(taxonomy: Taxonomy, texts: pl.DataFrame, lexicon: Lexicon, fitness: Floats) -> Seeds:
    """Share each word's weight among its senses, by their frequency and by each synset's `fitness`."""
    tables, priors = [], []
    for (language,), some in texts.partition_by("language", as_dict=True).items():
        tables.append(terms_of(some.with_row_index("source"), lexicon, language))
        priors.append(_senses(lexicon, language, tables[-1]["term"]))
    weight = pl.col("weight")
    words = (
        pl.concat(tables)
        .with_columns(weight=pl.when("outermost").then(1.0).otherwise(INNER_WORD))
        .with_columns(weight / weight.sum().over("language", "source"))
        .with_columns(
            weight / weight.sum().over("class", "kind") * pl.col("kind").replace_strict(KIND_WEIGHTS)
        )
        .select("class", "kind", "term", "weight")
    )
    senses = sparse.vstack(priors, "csr")
    senses = with_data(senses, np.sqrt(senses.data))  # a class's name is no typical use of its words
    senses = scale_columns(senses, fitness * np.where(is_noun(lexicon), 1, NOT_A_NOUN))
    words, senses = _pin(words, senses, pinned_senses(taxonomy.classes, lexicon))
    return Seeds(words.with_columns(weight / weight.sum().over("class")), unit_rows(senses, order=1))


def with_relatives(taxonomy: Taxonomy, texts: pl.DataFrame) -> pl.DataFrame:
    """Add the names of each class's parents and children. `texts` numbers the classes, then the groups."""
    nodes = (*taxonomy.classes, *taxonomy.groups)
    number = {node.id: place for place, node in enumerate(nodes)}
    ups = [(number[node.id], number[parent]) for node in nodes for parent in node.parents if parent in number]
    schema = {"class": pl.Int32, "relative": pl.Int32}
    pairs = pl.DataFrame(ups + [(up, down) for down, up in ups], schema, orient="row")
    names = texts.filter(kind="name").rename({"class": "relative"})
    relatives = pairs.join(names, "relative", maintain_order="left_right").with_columns(
        kind=pl.lit("relative")
    )
    return pl.concat([texts, relatives.select(texts.columns)]).filter(pl.col("class") < len(taxonomy))


def _senses(lexicon: Lexicon, language: str, terms: pl.Series) -> sparse.csr_array:
    """Most wordnets lack many plain words, so an unknown one takes its English cognate's senses."""
    senses = sense_priors(lexicon, language, terms)
    unknown = np.flatnonzero((np.diff(senses.indptr) == 0) & (language != PIVOT))
    if not len(unknown):
        return senses
    cognates = [_cognate(term, lexicon.lemmas(PIVOT).strings) for term in terms.gather(unknown)]
    return senses + selector(unknown, len(terms)).T @ sense_priors(lexicon, PIVOT, pl.Series(cognates))


def _cognate(term: str, english: pl.Series) -> str:
    """The English lemma that is spelt nearly alike ("Finanz", "Genetik"), or nothing."""
    if len(term) < COGNATE_LETTERS:
        return ""
    anglicised = spellings(pl.Series([term]))[0][0].translate(str.maketrans("kz", "cc"))
    start = anglicised[: COGNATE_LETTERS - 1]
    first, last = english.search_sorted(pl.Series([start, start + "~"]))
    return next(iter(get_close_matches(anglicised, english[first:last].to_list(), 1, COGNATE_LIKENESS)), "")


def _pin(
    words: pl.DataFrame, senses: sparse.csr_array, pins: pl.DataFrame
) -> tuple[pl.DataFrame, sparse.csr_array]:
    """A pinned synset is the only sense of the words that have it. One that none has is a word of its own."""
    size, rows = senses.shape[1], row_numbers(senses)
    pinned = pins["class"].to_numpy().astype(np.int64) * size + pins["synset"].to_numpy()
    offered = words["class"].to_numpy()[rows].astype(np.int64) * size + senses.indices
    is_pinned = np.isin(offered, pinned)
    senses = with_data(senses, np.where(np.isin(rows, rows[is_pinned]), is_pinned, senses.data))
    added = pins.filter(~np.isin(pinned, offered))
    own = added.select("class", kind=pl.lit("name"), term=pl.lit("(pinned)"), weight=1.0)
    extra = matrix(np.arange(len(added)), added["synset"], (len(added), size))
    return pl.concat([words, own]), sparse.vstack([senses, extra], "csr")
