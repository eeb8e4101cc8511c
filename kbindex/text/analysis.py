"""From tokens to terms: lemmas, the parts of compounds, and the knowledge base's multiwords."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count

import numpy as np
import polars as pl

from kbindex.arrays import Floats, Ints, Mask, best_columns, bounds_of, ranges, selector
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import is_noun
from kbindex.storage import Arrays, cached_arrays
from kbindex.text.compounds import LINKS, possible_parts, split_compound
from kbindex.text.lemmas import inflections, stem
from kbindex.text.phrases import Phrases
from kbindex.text.stopwords import stopwords
from kbindex.text.terms import Terms
from kbindex.text.tokens import Tokens, fold, tokenise
from kbindex.vocabulary import Vocabulary, pick

VERSION = 3
"""Part of the key of every cache of terms. Raise it when the same text gives other terms."""

SHORTEST_STEM = 5
"""An unknown word takes the known lemma with the same stem. Shorter stems join unrelated words."""

FEW_WORDS = 200
FEW_CALLS = 8
"""For so few unknown words, so few times, searching the compounds' parts is cheaper than hashing them all."""

_IS_WORD = pl.col("folded").str.contains(r"\p{L}") & ~pl.col("folded").str.contains(r"^\p{Ll}$")
_IS_CAPITALS = pl.col("spelt").str.contains(r"^\p{Lu}+$")


@dataclass(frozen=True, eq=False)
class Analyser:
    """Finds the terms of one language. Get one from `analyser`."""

    lexicon: Lexicon
    language: str

    def analyse(self, tokens: Tokens) -> Terms:
        words = fold(tokens.words.strings)
        distinct = Vocabulary.of(words)
        ids = distinct.find(words)[tokens.ids]
        stems = stem(distinct.strings, self.language)

        is_function = self._function_words.find(distinct.strings) >= 0
        spelling, sizes = self._with_parts(self._lemmatise(distinct.strings, stems, is_function))
        content = np.flatnonzero(_is_content(tokens, words, is_function[ids]))
        repeats = sizes[ids[content]]

        multiwords = self._phrases.find(stems, ids)
        used, which = np.unique(multiwords.phrases, return_inverse=True)
        phrase_terms = self._tables["multiwords"]["lemma"][used]

        vocabulary = Vocabulary.of(pl.concat([spelling, phrase_terms]))
        word_ids = vocabulary.find(spelling)[ranges(bounds_of(sizes)[ids[content]], repeats)]
        starts = np.concatenate([np.repeat(content, repeats), multiwords.starts]).astype(np.int32)
        lengths = np.concatenate([np.ones(len(word_ids), np.uint8), multiwords.lengths.astype(np.uint8)])
        order = np.argsort(starts, kind="stable")
        term_ids = np.concatenate([word_ids, vocabulary.find(phrase_terms)[which]])
        return Terms(tokens, vocabulary, term_ids[order], starts[order], lengths[order])

    def analyse_texts(self, texts: pl.Series | list[str]) -> Terms:
        return self.analyse(tokenise(pl.Series(texts, dtype=pl.String)))

    def _lemmatise(self, words: pl.Series, stems: pl.Series, is_function: Mask) -> pl.Series:
        """The dictionary's lemma, unless the knowledge base knows better."""
        known = self.lexicon.lemmas(self.language)
        lemmas = inflections(self.language).lemmatise(words)
        word_rows, lemma_rows = known.find(words), known.find(lemmas)
        # "Graphics" and "building" are nouns in their own right; "games" is not.
        is_itself = (self._noun_weights[word_rows] > self._noun_weights[lemma_rows]) | is_function
        by_stem = self._tables["stems"].find(stems)
        by_stem[(word_rows >= 0) | (lemma_rows >= 0)] = -1
        return pick(
            self._tables["stem_lemmas"]["lemma"], by_stem, words.zip_with(pl.Series(is_itself), lemmas)
        )

    def _with_parts(self, lemmas: pl.Series) -> tuple[pl.Series, Ints]:
        """Each lemma followed by its parts if it is an unknown compound, and how many terms that makes."""
        sizes = np.ones(len(lemmas), np.int32)
        if self.language not in LINKS:
            return lemmas, sizes
        unknown = np.flatnonzero(self.lexicon.lemmas(self.language).find(lemmas) < 0)
        known = self._forms_for(lemmas[unknown])
        parts = [split_compound(lemma, known, self.language) for lemma in lemmas[unknown].to_list()]
        sizes[unknown] += np.fromiter(map(len, parts), np.int32)
        places = ranges(bounds_of(sizes)[unknown] + 1, sizes[unknown] - 1)
        repeated = lemmas[np.repeat(np.arange(len(lemmas)), sizes)]
        return repeated.scatter(places, pl.Series(list(chain.from_iterable(parts)), dtype=pl.String)), sizes

    def _forms_for(self, words: pl.Series) -> dict[str, str]:
        """The lemma of each form that may be a part of these words."""
        if len(words) > FEW_WORDS or next(self._small_calls) > FEW_CALLS:
            return self._known_forms
        wanted = [part for word in words for part in possible_parts(word)]
        return _lemmas_by_form(self._tables["parts"].filter(pl.col("form").is_in(wanted)))

    @cached_property
    def _function_words(self) -> Vocabulary:
        return Vocabulary.of(stopwords(self.language))

    @cached_property
    def _small_calls(self) -> Iterator[int]:
        return count(1)

    @cached_property
    def _known_forms(self) -> dict[str, str]:
        return _lemmas_by_form(self._tables["parts"])

    @cached_property
    def _noun_weights(self) -> Floats:
        """Of each lemma, and last of an unknown word."""
        return np.append(self._tables["noun_weights"], -1)

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._tables["words"], self._tables["edges"], self._tables["endings"])

    @cached_property
    def _tables(self) -> Arrays:
        return cached_arrays(self.lexicon.cache / f"analysis-{VERSION}" / self.language, self._build_tables)

    def _build_tables(self) -> Arrays:
        senses = self.lexicon.senses(self.language)
        noun_weights = senses @ is_noun(self.lexicon).astype(np.float32)
        lemmas = pl.DataFrame({"lemma": self.lexicon.lemmas(self.language).strings, "noun": noun_weights})
        lemmas = lemmas.sort("noun", descending=True, maintain_order=True)
        is_multiword = pl.col("lemma").str.contains(" ", literal=True)
        words = lemmas.filter(~is_multiword)["lemma"]
        by_stem = (
            pl.DataFrame({"stem": stem(words, self.language), "lemma": words})
            .filter(pl.col("stem").is_first_distinct() & (pl.col("stem").str.len_chars() >= SHORTEST_STEM))
            .sort("stem")
        )
        return {
            "noun_weights": noun_weights,
            "stems": Vocabulary(by_stem["stem"]),
            "stem_lemmas": by_stem.select("lemma"),
            "parts": self._compound_parts(words),
            **self._multiwords(lemmas.filter(is_multiword & (pl.col("noun") > 0))["lemma"]),
        }

    def _compound_parts(self, lemmas: pl.Series) -> pl.DataFrame:
        """The forms that may be part of a compound, with their lemmas."""
        forms = pl.DataFrame({"form": lemmas, "lemma": lemmas})
        if self.language not in LINKS:
            return forms.clear()
        inflected = inflections(self.language)
        table = pl.DataFrame({"form": inflected.forms.strings, "lemma": inflected.table["lemma"]})
        forms = pl.concat([forms, table.join(forms, on="lemma", how="semi")])
        form = pl.col("form")
        return forms.filter(form.is_first_distinct() & ~form.is_in(list(stopwords(self.language))))

    def _multiwords(self, lemmas: pl.Series) -> Arrays:
        """Multiword nouns as phrases of stems. "The city" would match by chance, so none may start or
        end with a function word; of those with the same stems, the first is kept."""
        function_words = list(stopwords(self.language))
        words = pl.col("lemma").str.split(" ")
        table = lemmas.to_frame("lemma").filter(
            ~words.list.first().is_in(function_words) & ~words.list.last().is_in(function_words),
            words.list.len() <= np.iinfo(np.uint8).max,
        )
        split = table["lemma"].str.split(" ")
        lengths: Ints = split.list.len().to_numpy().astype(np.int32)
        phrases = Phrases.of(stem(split.explode().drop_nulls(), self.language), lengths)
        endings = selector(best_columns(phrases.endings), len(table))
        return {"multiwords": table, "words": phrases.words, "edges": phrases.edges, "endings": endings}


def _is_content(tokens: Tokens, folded: pl.Series, is_function: Mask) -> Mask:
    """Which tokens count: not punctuation, numbers, single letters or function words."""
    kinds = pl.DataFrame({"spelt": tokens.words.strings, "folded": folded}).select(_IS_WORD, _IS_CAPITALS)
    is_word, is_capitals = (kind.to_numpy()[tokens.ids] for kind in kinds)
    # "UN" and "IT" are names, unless they stand in a heading set in capitals.
    is_acronym = is_capitals & ~np.roll(is_capitals, 1) & ~np.roll(is_capitals, -1)
    content: Mask = is_word & (~is_function | is_acronym)
    return content


def _lemmas_by_form(forms: pl.DataFrame) -> dict[str, str]:
    return dict(zip(forms["form"].to_list(), forms["lemma"].to_list(), strict=True))


@lru_cache(maxsize=64)
def analyser(lexicon: Lexicon, language: str) -> Analyser:
    """The shared analyser for a language, whose tables are loaded once."""
    return Analyser(lexicon, language)
