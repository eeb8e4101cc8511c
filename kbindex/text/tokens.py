"""Bulk tokenising: texts become sequences of word numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from kbindex.arrays import Ints, bounds_of, ranges
from kbindex.vocabulary import Vocabulary

WORD = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d]*(?:\+\+|#)?"
STOP = "."
"""The token that ends a sentence, a paragraph or a title."""
PAUSE = ","
"""The token for punctuation that no phrase runs across."""

_STOP = r"[.!?…]+[\"'”’»)\]]*(?:\s|$)|[。！？।؟]|\n\s*\n"
_PAUSE = r"[,;:()\[\]/|•、，；：،]"
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# Dictionaries write these and ordinary text does not: Hebrew points, Arabic vowel marks and tatweel, and
# stress accents on Cyrillic. Letters such as й, ѓ and أ are single characters by then, and stay.
_READING_AIDS = r"[\u0591-\u06ff&&\p{Mn}]|\u0640|(\p{Cyrillic})[\u0300\u0301]"

_CHUNKS = (pl.first() + f" {STOP}").str.split(" ")
_TOKENS = (
    pl.first()
    .str.replace_all("\0", " ", literal=True)
    .str.replace_all(_STOP, "\0")
    .str.extract_all(rf"{WORD}|\x00|{_PAUSE}")
)
_MARKS = pl.first().str.replace("\0", STOP, literal=True).str.replace(_PAUSE, PAUSE)
_LOWER = pl.first().str.to_lowercase().str.strip_chars(STOP + PAUSE).str.replace_all("ß", "ss", literal=True)
_UNFOLDED = r"[^a-z0-9à-öø-ÿ]"
_UNACCENTED = pl.first().str.normalize("NFD").str.replace_all(r"[\u0300-\u036f]", "")
_FOLDED = (
    pl.first()
    .str.normalize("NFKC")
    .str.to_lowercase()
    .str.replace_all("ß", "ss", literal=True)
    .str.replace_all(rf"\u00ad|{_READING_AIDS}", "$1")
    .str.extract_all(WORD)
    .list.join(" ")
)


@dataclass(frozen=True, eq=False)
class Tokens:
    """Texts as spelt, independent of any knowledge base."""

    words: Vocabulary
    ids: Ints
    """Each token's number in `words`. Every title and every text ends with a `STOP`."""
    bounds: Ints
    """Document ``i`` is ``ids[bounds[i]:bounds[i + 1]]``."""
    title_lengths: Ints
    """How many of each document's tokens are its title, the closing `STOP` included."""

    def __len__(self) -> int:
        return len(self.title_lengths)

    def sentence_bounds(self) -> Ints:
        """Like `bounds`, for sentences."""
        return np.concatenate([[0], np.flatnonzero(self.ids == self.words.find([STOP])[0]) + 1])

    def take(self, rows: Ints) -> "Tokens":
        """These documents, with only the words that they use."""
        lengths = np.diff(self.bounds)[rows]
        ids = self.ids[ranges(self.bounds[rows], lengths)]
        used = np.bincount(ids, minlength=len(self.words)) > 0
        renumbered = (np.cumsum(used) - 1).astype(np.int32)
        words = Vocabulary(self.words.strings.filter(used))
        return Tokens(words, renumbered[ids], bounds_of(lengths), self.title_lengths[rows])

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        words = Vocabulary.of(pl.concat([part.words.strings for part in parts]))
        return cls(
            words,
            np.concatenate([words.find(part.words.strings)[part.ids] for part in parts]),
            bounds_of(np.concatenate([np.diff(part.bounds) for part in parts])),
            np.concatenate([part.title_lengths for part in parts]),
        )


def tokenise(texts: pl.Series, titles: pl.Series | None = None) -> Tokens:
    """Split texts into words, stops and pauses.

    >>> tokens = tokenise(pl.Series(["C++ isn't 5G, e.g.x"]))
    >>> tokens.words.strings.gather(tokens.ids).to_list()
    ['.', 'C++', 'isn', 't', '5G', ',', 'e', 'g', 'x', '.']
    """
    if titles is None:
        titles = pl.repeat("", len(texts), eager=True)
    in_turn = np.arange(2 * len(texts)).reshape(2, -1).T.ravel()
    pieces, counts = _cut(pl.concat([titles, texts])[in_turn], _CHUNKS)

    # Cutting at spaces is several times cheaper than the regular expression, which then runs on distinct
    # chunks only.
    chunks, chunk_ids = _distinct(pieces)
    found, sizes = _cut(_space_out(chunks), _TOKENS)
    spelt, spelt_ids = _distinct(found)
    spelt = spelt.to_frame().select(_MARKS).to_series()
    words = Vocabulary.of(spelt)

    lengths = sizes[chunk_ids]
    ids = words.find(spelt)[spelt_ids][ranges(bounds_of(sizes)[chunk_ids], lengths)]
    bounds = bounds_of(lengths)[bounds_of(counts)]
    return Tokens(words, ids, bounds[::2].copy(), np.diff(bounds)[::2].astype(np.int32))


def fold(phrases: pl.Series) -> pl.Series:
    """The key under which lemmas are compared: their words in lower case, joined by single spaces.

    >>> fold(pl.Series(["E-Mail", "Straße", "pomme_de_terre"])).to_list()
    ['e mail', 'strasse', 'pomme de terre']
    """
    lower = phrases.to_frame().select(_LOWER).to_series()
    places = lower.str.contains(_UNFOLDED).arg_true().to_numpy()  # most words need nothing more
    if not len(places):
        return lower
    return lower.scatter(places, phrases[places].to_frame().select(_FOLDED).to_series())


def unaccented(strings: pl.Series) -> pl.Series:
    return strings.to_frame().select(_UNACCENTED).to_series()


def _cut(strings: pl.Series, into: pl.Expr) -> tuple[pl.Series, Ints]:
    """The pieces of all strings end to end, and how many each has."""
    pieces = strings.to_frame().select(into).to_series()
    return pieces.explode(empty_as_null=False), pieces.list.len().to_numpy().astype(np.int32)


def _distinct(strings: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct strings, and each string's place among them."""
    places = strings.cast(pl.Categorical(pl.Categories.random())).to_physical().to_numpy()
    holders = np.zeros(int(places.max()) + 1 if len(places) else 0, np.int32)
    holders[places] = np.arange(len(places), dtype=np.int32)
    return strings[holders], places


def _space_out(chunks: pl.Series) -> pl.Series:
    """Put spaces between the words of scripts that are written without them."""
    places = np.flatnonzero(chunks.str.contains(UNSPACED).to_numpy())
    if not len(places):
        return chunks
    from icu4py.breakers import WordBreaker

    spaced = [" ".join(WordBreaker(chunk, "und")) for chunk in chunks.gather(places).str.normalize("NFKC")]
    return chunks.clone().scatter(places, spaced)
