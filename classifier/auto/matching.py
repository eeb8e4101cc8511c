"""The classes of a large thesaurus, found by their own names: as phrases, and word by word."""

from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.weighting import Bag, prominence
from classifier.names import terms_of
from kbindex.arrays import Floats, Ints, inverse, matrix, selector, top_product, unit_rows, with_data
from kbindex.index.batch import Batch
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import PIVOT, sense_priors
from kbindex.text.language import UNDETERMINED
from kbindex.text.lemmas import stem
from kbindex.text.phrases import Phrases
from kbindex.text.stopwords import stopwords
from kbindex.text.terms import outermost
from kbindex.text.tokens import Tokens, fold, tokenise
from kbindex.vocabulary import Vocabulary

LABEL_WEIGHTS = {"name": 1.0, "alternative": 0.7, "excluded": -1.0}
"""An alternative label is a little less sure to mean its class than the name is."""
INNER_PHRASE = 0.1
"""The weight of "market" within "market abuse", when both are classes."""
LONGEST_ACRONYM = 5
"""A label of up to this many capitals matches only capitals: "AIDS" is not "aid"."""
CANDIDATES = 256
"""Classes kept for each document when matching word by word."""


@dataclass(frozen=True, eq=False)
class Mentions:
    """Every place where a batch uses a class's label."""

    rows: Ints
    classes: Ints
    starts: Ints
    ends: Ints
    weights: Floats
    lengths: Ints
    """In content words."""


@dataclass(frozen=True, eq=False)
class Match:
    """What a batch has of the classes' labels."""

    mentions: Mentions
    phrases: sparse.csr_array
    """Documents × classes, by whole labels."""
    term_weights: sparse.csr_array
    words: sparse.csr_array
    """Documents × classes, word by word."""


@dataclass(frozen=True, eq=False)
class Matcher:
    """The labels by which classes are looked for in documents of one language."""

    lexicon: Lexicon
    language: str
    labels: pl.DataFrame
    """``class``, ``kind``, ``language`` and ``text``."""
    classes: int
    _matches: WeakKeyDictionary[Batch, Match] = field(default_factory=WeakKeyDictionary, init=False)

    def match(self, bag: Bag) -> Match:
        """Remembered while the batch lives, as fitting, scoring and evidence all ask."""
        if bag.batch not in self._matches:
            found, weights = self._mentions(bag.batch.terms.tokens), self.term_weights(bag.terms, bag.senses)
            phrases = _phrase_scores(found, (len(bag.batch), self.classes))
            self._matches[bag.batch] = Match(found, phrases, weights, _word_scores(bag, weights))
        return self._matches[bag.batch]

    @cached_property
    def class_senses(self) -> sparse.csr_array:
        """Classes × synsets, for the names that are in another language."""
        _, meanings, shares = self._words
        return (meanings @ shares).T.tocsr()

    def _mentions(self, tokens: Tokens) -> Mentions:
        """Function words and endings do not matter: "exchange of data" finds "exchanged data"."""
        stems, positions = _stems(tokens, self.language)
        found = self._phrases.find(stems, tokens.ids[positions])
        starts, ends = positions[found.starts], positions[found.starts + found.lengths - 1] + 1
        rows = np.searchsorted(tokens.bounds, starts, side="right") - 1
        text = self.labels["text"]
        is_acronym = text.str.contains(rf"^\p{{Lu}}{{1,{LONGEST_ACRONYM}}}$").to_numpy()[found.phrases]
        is_capitals = tokens.words.strings.str.contains(r"^\P{Ll}+$").to_numpy()[tokens.ids[starts]]
        kinds = self.labels["kind"].replace_strict(LABEL_WEIGHTS).to_numpy()[found.phrases]
        inner = np.where(outermost(starts, ends), 1, INNER_PHRASE)
        weights = prominence(tokens, rows, starts) * kinds * inner * (is_capitals | ~is_acronym)
        return Mentions(
            rows, self.labels["class"].to_numpy()[found.phrases], starts, ends, weights, found.lengths
        )

    def term_weights(self, terms: pl.Series, senses: sparse.csr_array) -> sparse.csr_array:
        """Terms × classes: the share of the name that a term stands for, as spelt or through a synset."""
        words, meanings, shares = self._words
        own = selector(words.find(terms), len(words))
        overlap = with_data(senses, np.sqrt(senses.data)) @ meanings
        weights = own.maximum(with_data(overlap, overlap.data**2)) @ shares
        excluded = terms_of(self.labels.filter(kind="excluded"), self.lexicon, self.language).filter(
            "outermost"
        )
        found = pl.DataFrame({"term": terms}).with_row_index("row").join(excluded, "term")
        return weights - matrix(found["row"], found["class"], weights.shape)

    @cached_property
    def _phrases(self) -> Phrases:
        tokens = tokenise(self.labels["text"].str.replace_all(r"\s\([^)]*\)", ""))  # drops qualifiers
        stems, positions = _stems(tokens, self.language)
        positions = positions[(stems != "").to_numpy()[tokens.ids[positions]]]
        lengths = np.diff(np.searchsorted(positions, tokens.bounds))
        return Phrases.of(stems.gather(tokens.ids[positions]), lengths)

    @cached_property
    def _words(self) -> tuple[Vocabulary, sparse.csr_array, sparse.csr_array]:
        """The names' words; synsets × words, for those in another language; words × classes."""
        names = self.labels.filter(kind="name").partition_by("language", as_dict=True)
        tables = [terms_of(texts, self.lexicon, language) for (language,), texts in names.items()]
        table = pl.concat(tables).filter(~pl.col("term").str.contains(" ")).unique(maintain_order=True)
        words = Vocabulary.of(table["term"])
        columns = words.find(table["term"])
        rarity = np.log((self.classes + 1) / np.bincount(columns, minlength=len(words)))
        shares = matrix(table["class"], columns, (self.classes, len(words)), rarity[columns])
        meanings = matrix([], [], (len(words), len(self.lexicon.synsets)))
        for (language,), foreign in table.filter(pl.col("language") != self.language).group_by("language"):
            terms = foreign["term"].unique()
            spread = selector(words.find(terms), len(words)).T @ sense_priors(self.lexicon, language, terms)
            meanings = meanings.maximum(spread)
        meanings = meanings.T.tocsr()
        return words, with_data(meanings, np.sqrt(meanings.data)), unit_rows(shares, order=1).T.tocsr()


@dataclass(frozen=True, eq=False)
class Matchers:
    lexicon: Lexicon
    labels: pl.DataFrame
    classes: int
    _made: dict[str, Matcher] = field(default_factory=dict, init=False)

    def of(self, language: str) -> Matcher:
        """Each class's labels in the language; failing a name in it, those in English or another."""
        if language not in self._made:
            own, names = pl.col("language"), self.labels.filter(kind="name")
            ranked = names.sort("class", own != language, own != PIVOT, maintain_order=True)
            chosen = ranked.filter(pl.col("class").is_first_distinct()).select("class", chosen=own)
            labels = self.labels.join(chosen, "class", maintain_order="left")
            labels = labels.filter((own == pl.col("chosen")) | own.is_in([language, UNDETERMINED])).drop(
                "chosen"
            )
            self._made[language] = Matcher(self.lexicon, language, labels, self.classes)
        return self._made[language]


def _phrase_scores(found: Mentions, shape: tuple[int, int]) -> sparse.csr_array:
    """The log of the weight of a class's mentions, times their mean length: long labels are seldom chance."""
    pairs, own = np.unique(found.rows * shape[1] + found.classes, return_inverse=True)
    sums = [np.bincount(own, found.weights * factor) for factor in (1, found.lengths)]
    weights, lengths = np.array(sums, np.float32).clip(0)
    scores = matrix(*np.divmod(pairs, shape[1]), shape, np.log1p(weights) * lengths * inverse(weights))
    scores.eliminate_zeros()
    return scores


def _word_scores(bag: Bag, weights: sparse.csr_array) -> sparse.csr_array:
    """The tf-idf of a name's words, times the square of the share of them that is present."""
    presence = with_data(bag.counts, bag.counts.data / (bag.counts.data + 1))
    shares = top_product(presence, weights, CANDIDATES)
    return top_product(bag.vectors, weights, CANDIDATES) * with_data(shares, shares.data.clip(max=1) ** 2)


def _stems(tokens: Tokens, language: str) -> tuple[pl.Series, Ints]:
    """The stem of each word, and the positions of the tokens that are not function words."""
    words = fold(tokens.words.strings)
    is_function = words.is_in(list(stopwords(language))) | tokens.words.strings.str.contains(r"^\p{Ll}$")
    return stem(words, language), np.flatnonzero(~is_function.to_numpy()[tokens.ids])
