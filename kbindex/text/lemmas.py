"""Base forms of folded words, for whole vocabularies at once."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from subprocess import DEVNULL, Popen

import polars as pl
import Stemmer

from kbindex.home import home
from kbindex.storage import Arrays, cached_arrays
from kbindex.text.tokens import fold, unaccented
from kbindex.vocabulary import Vocabulary, pick

VERSION = 2
"""Part of the key of the cached dictionaries. Raise it after a change to `fold` or `_unpack`."""

_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}


@dataclass(frozen=True, eq=False)
class Inflections:
    """The lemma of each inflected form of a language."""

    forms: Vocabulary
    table: pl.DataFrame

    def lemmatise(self, words: pl.Series) -> pl.Series:
        """Each word's lemma; a word that is not listed is its own."""
        return pick(self.table["lemma"], self.forms.find(words), words)


@cache
def inflections(language: str) -> Inflections:
    """simplemma's dictionary. It takes a second to unpack, so it is kept as arrays."""
    folder = home() / "cache" / f"simplemma-{version('simplemma')}-{VERSION}" / language
    return Inflections(**cached_arrays(folder, lambda: _unpack(language)))


@contextmanager
def unpacking_meanwhile(languages: Iterable[str]) -> Iterator[None]:
    """Have another process fill the cache of `inflections`: a thread would hold the interpreter lock.

    If that process fails, the first use of each language does the work and reports the cause.
    """
    code = f"import sys, {__name__} as lemmas; list(map(lemmas.inflections, sys.argv[1:]))"
    command = sys.executable, "-P", "-c", code, *languages
    with ExitStack() as waiting:
        with suppress(OSError):
            waiting.enter_context(Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL))
        yield


def _unpack(language: str) -> Arrays:
    from simplemma.strategies.dictionaries import dictionary_factory

    code = _SIMPLEMMA_CODES.get(language, language)
    # The public view decodes entry by entry, which would double the time of a first run.
    is_listed = code in dictionary_factory.SUPPORTED_LANGUAGES
    dictionary = dictionary_factory._load_dictionary_from_disk(code) if is_listed else {}
    forms, lemmas = (
        pl.Series(list(side), dtype=pl.Binary).cast(pl.String) for side in (dictionary, dictionary.values())
    )
    # Where forms differ only in case, the common noun wins: German capitalises it, other languages do not.
    is_lower = forms == forms.str.to_lowercase()
    table = (
        pl.DataFrame({"form": fold(forms), "lemma": fold(lemmas), "loses": is_lower == (language == "de")})
        .filter(~pl.col("form", "lemma").str.contains("^$| ").pipe(pl.any_horizontal))
        .sort("form", "loses", "lemma")
        .filter(pl.col("form").ne_missing(pl.col("form").shift()) & (pl.col("form") != pl.col("lemma")))
    )
    return {"forms": Vocabulary(table["form"]), "table": table.select("lemma")}


def stem(words: pl.Series, language: str) -> pl.Series:
    """Snowball stems without accents; the words themselves where the language has no stemmer."""
    try:
        stemmer = Stemmer.Stemmer(language, 0)
    except KeyError:
        return words
    return unaccented(pl.Series(stemmer.stemWords(words.to_list()), dtype=pl.String))
