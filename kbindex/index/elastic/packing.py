"""Each document's tokens and terms as one binary field, from which a batch is rebuilt without analysis.

The field is zlib-compressed: a header of little-endian 32-bit numbers (title length, tokens, occurrences),
then in the same type the token ids and the occurrences' term ids, gaps between starts, and lengths, then
the document's words, a tab, and its terms, both one a line. Ids are positions in those two lists.
"""

import base64
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from isal import isal_zlib

from kbindex.arrays import Ints, bounds_of
from kbindex.text.terms import Terms
from kbindex.text.tokens import Tokens
from kbindex.vocabulary import Vocabulary

_NUMBER = np.dtype("<i4")
_HEADER = 3


def pack(terms: Terms) -> Iterator[str]:
    """One Base64 string for each document."""
    tokens = terms.tokens
    words, lemmas = tokens.words.strings.to_numpy(), terms.vocabulary.strings.to_numpy()
    for row, title_length in enumerate(tokens.title_lengths):
        first, found = tokens.bounds[row], slice(*terms.bounds[row : row + 2])
        own_words, token_ids = np.unique(tokens.ids[first : tokens.bounds[row + 1]], return_inverse=True)
        own_terms, term_ids = np.unique(terms.ids[found], return_inverse=True)
        header = [title_length, len(token_ids), len(term_ids)]
        gaps = np.diff(terms.starts[found], prepend=first)
        numbers = np.concatenate([header, token_ids, term_ids, gaps, terms.lengths[found]]).astype(_NUMBER)
        strings = "\n".join(words[own_words]) + "\t" + "\n".join(lemmas[own_terms])
        yield base64.b64encode(isal_zlib.compress(numbers.tobytes() + strings.encode())).decode()


def unpack(packed: Sequence[str]) -> Terms:
    """The terms of one or more documents."""
    headers, token_ids, occurrences, strings = [], [], [], []
    for each in packed:
        data = isal_zlib.decompress(base64.b64decode(each))
        header = _, tokens, found = np.frombuffer(data, _NUMBER, _HEADER).tolist()
        numbers = np.frombuffer(data, _NUMBER, _HEADER + tokens + 3 * found)
        headers.append(header)
        token_ids.append(numbers[_HEADER : _HEADER + tokens])
        occurrences.append(numbers[_HEADER + tokens :].reshape(3, found))
        strings.append(data[numbers.nbytes :].decode().split("\t"))
    title_lengths, token_counts, term_counts = np.array(headers, np.int32).T
    term_ids, gaps, lengths = np.concatenate(occurrences, axis=1)
    own_words, own_terms = zip(*strings, strict=True)

    bounds, travelled = bounds_of(token_counts), bounds_of(gaps)
    starts = travelled[1:] + np.repeat(bounds[:-1] - travelled[bounds_of(term_counts)[:-1]], term_counts)
    return Terms(
        Tokens(*_renumber(own_words, np.concatenate(token_ids), token_counts), bounds, title_lengths),
        *_renumber(own_terms, term_ids, term_counts),
        starts.astype(np.int32),
        lengths.astype(np.uint8),
    )


def _renumber(lists: Sequence[str], ids: Ints, counts: Ints) -> tuple[Vocabulary, Ints]:
    """From each document's own list of strings to one vocabulary."""
    split = pl.Series(lists).str.split("\n")
    strings = split.explode().replace("", None)
    vocabulary = Vocabulary.of(strings)
    shared = strings.cast(pl.Enum(vocabulary.strings)).to_physical().fill_null(0).cast(pl.Int32).to_numpy()
    return vocabulary, shared[ids + np.repeat(bounds_of(split.list.len().to_numpy())[:-1], counts)]
