"""What the two ways of ranking classes have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np
from scipy import sparse

from classifier.auto.calibration import Calibration, Candidates
from classifier.auto.correction import Examples
from classifier.auto.weighting import Bag, Frequencies
from kbindex.arrays import Floats, Ints, scale_columns
from kbindex.kb.lexicon import Lexicon
from kbindex.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Reading:
    """Documents as a ranker sees them. Every field has a row for each."""

    names: Floats | sparse.csr_array
    """What the class names alone say, as the ranker's `read_names` gives it."""
    vectors: Floats
    """Of unit length: the latent space, then the encoder's dimensions if there is one."""
    scales: Floats
    """The factor that the latent part was multiplied by."""
    spellings: sparse.csr_array
    """Of unit length."""
    links: sparse.csr_array
    """To the anchors; each row sums to 1."""

    def take(self, rows: Ints) -> "Reading":
        return Reading(*(value[rows] for value in vars(self).values()))


class Ranker(Protocol):
    @property
    def calibration(self) -> Calibration:
        """For use where there are too few labels to fit one."""

    def read_names(self, bag: Bag, encoded: Floats | None) -> Floats | sparse.csr_array: ...

    def fit(self, anchors: Reading, examples: Examples) -> tuple[Self, Candidates]:
        """A ranker that has learnt from the anchors, and their own candidates."""

    def rank(self, documents: Reading) -> Candidates: ...

    def name_gains(self, bag: Bag, rows: Ints, columns: Ints) -> sparse.csr_array:
        """For pairs of a document and a class, what each term adds by way of the class's names."""

    def encoder_gains(self, documents: Reading, rows: Ints, columns: Ints) -> Floats:
        """For the same pairs, what the encoder adds."""

    def learnt_weights(self, classes: Ints) -> tuple[Floats, Floats] | None:
        """Dimensions × these classes, and spellings × these classes."""

    def origins(self, bag: Bag, terms: Ints, columns: Ints) -> Ints:
        """The synset through which each term counts for its class, or -1."""

    def expansion(self, language: str, terms: Vocabulary) -> sparse.csr_array:
        """Classes × `terms`, by the names alone."""


def class_terms(
    ranker: Ranker, lexicon: Lexicon, frequencies: Mapping[str, Frequencies], language: str
) -> tuple[Vocabulary, sparse.csr_array]:
    """Terms, and classes × their weights. Where there is a corpus, its frequent terms weigh more."""
    if not (seen := frequencies.get(language)):
        return lexicon.lemmas(language), ranker.expansion(language, lexicon.lemmas(language))
    return seen.terms, scale_columns(ranker.expansion(language, seen.terms), np.log1p(seen.counts))


def stack(parts: Sequence[Floats | sparse.csr_array]) -> Floats | sparse.csr_array:
    return sparse.vstack(parts, "csr") if sparse.issparse(parts[0]) else np.concatenate(parts)
