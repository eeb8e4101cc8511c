"""Where a document's text holds the words of its evidence."""

import re
from bisect import bisect_left
from collections.abc import Iterable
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


def highlight(text: str, language: str, evidence: Iterable[Evidence]) -> Passage:
    """The whole text, with every inflection of the evidence's words marked.

    >>> highlight("One turbine, two Turbines.", "en", [Evidence("word", "turbine", 1.0)]).marks
    ((4, 11), (17, 25))
    """
    phrases = {each.text for each in evidence if each.kind == "word" and each.text.strip()}
    if not phrases or not text:
        return Passage(text, ())
    wanted = sorted({word for phrase in phrases for word in phrase.split()})
    words = pl.concat([pl.Series(wanted), pl.Series([text]).str.extract_all(WORD)[0].unique()])
    stems = dict(zip(words, stem(fold(words), language), strict=True))
    forms: dict[str, list[str]] = {stems[word]: [] for word in wanted}
    for word, root in stems.items():
        if root in forms:
            forms[root].append(word)

    def any_form(word: str) -> str:
        return "(?:" + "|".join(map(re.escape, sorted(forms[stems[word]], key=len, reverse=True))) + ")"

    ordered = pl.Series(sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))
    patterns = [
        r"[\W_]*".join(map(any_form, phrase.split()))
        if is_unspaced
        else r"(?<![^\W_])" + r"[\W_]+".join(map(any_form, phrase.split())) + r"(?![^\W_])"
        for phrase, is_unspaced in zip(ordered, ordered.str.contains(UNSPACED), strict=True)
    ]
    return Passage(text, tuple(match.span() for match in re.finditer("|".join(patterns), text)))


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
