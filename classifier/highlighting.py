"""Where a document's text holds the words of its evidence."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from classifier.predictions import Evidence
from kbindex.text.lemmas import stem
from kbindex.text.tokens import UNSPACED, WORD, fold

PASSAGE_LENGTH = 240
"""Characters, roughly: a passage starts and ends between words."""

Span = tuple[int, int]
"""A start and an end, in characters."""


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    marks: tuple[Span, ...]
    """The evidence in `text`, in order and without overlaps."""


def highlight(texts: Sequence[str], language: str, evidence: Sequence[Iterable[Evidence]]) -> list[Passage]:
    """Each text whole, with every inflection of the words of its own evidence marked.

    >>> highlight(["One turbine, two Turbines."], "en", [[Evidence("word", "turbine", 1.0)]])[0].marks
    ((4, 11), (17, 25))
    """
    phrases = [{each.text for each in own if each.kind == "word" and each.text.strip()} for own in evidence]
    wanted = [word for own in phrases for phrase in own for word in phrase.split()]
    found = pl.Series([*dict.fromkeys(texts)], dtype=pl.String).str.extract_all(WORD).explode().drop_nulls()
    words = pl.concat([pl.Series(wanted, dtype=pl.String), found]).unique()
    table = pl.DataFrame({"word": words, "stem": stem(fold(words), language)})
    relatives = table.filter(pl.col("word").is_in(wanted)).join(table, "stem").group_by("word")
    forms = dict(relatives.agg("word_right").iter_rows())
    unspaced = set(words.filter(words.str.contains(UNSPACED)))
    return [
        Passage(text, _marks(text, own, forms, unspaced)) for text, own in zip(texts, phrases, strict=True)
    ]


def _marks(
    text: str, phrases: set[str], forms: Mapping[str, list[str]], unspaced: set[str]
) -> tuple[Span, ...]:
    def any_form(word: str) -> str:
        return "(?:" + "|".join(map(re.escape, sorted(forms[word], key=len, reverse=True))) + ")"

    def pattern(words: list[str]) -> str:
        if unspaced.intersection(words):
            return r"[\W_]*".join(map(any_form, words))
        return r"(?<![^\W_])" + r"[\W_]+".join(map(any_form, words)) + r"(?![^\W_])"

    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    any_phrase = "|".join(pattern(phrase.split()) for phrase in longest_first)
    return tuple(match.span() for match in re.finditer(any_phrase, text)) if phrases else ()


def best_passage(whole: Passage, length: int = PASSAGE_LENGTH) -> Passage:
    """The stretch of a highlighted text with the most different marked words; without any, its opening."""
    text, marks = whole.text, whole.marks
    starts, words = [start for start, _ in marks], [text[start:end].casefold() for start, end in marks]
    lead = length // 5

    def variety(first: int) -> int:
        return len(set(words[first : bisect_left(starts, starts[first] + length - 2 * lead)]))

    anchor = starts[max(range(len(marks)), key=variety)] if marks else 0
    start = max(0, min(anchor - lead, len(text) - length))
    start = text.find(" ", start, anchor) + 1 or start if start else 0
    end = min(len(text), start + length)
    end = max(text.rfind(" ", anchor, end), end - lead) if end < len(text) else end
    before, after = "… " * (start > 0), " …" * (end < len(text))
    shift = len(before) - start
    inside = tuple((max(a, start) + shift, min(b, end) + shift) for a, b in marks if a < end and b > start)
    return Passage(before + re.sub(r"\s", " ", text[start:end]) + after, inside)
