"""Language codes and detection."""

from functools import cache

from kbindex.errors import UserError

UNDETERMINED = "und"
"""The language of a text without letters, or of class names that do not state theirs."""

EXCERPTS = 6
EXCERPT_LENGTH = 100
"""A language is detected from evenly spaced excerpts, so that a foreign letterhead or quotation does not
decide. More characters are slower, and no more often right."""


@cache
def language_code(tag: str) -> str:
    """Our code for a language tag: ISO 639-1 where there is one, and the macrolanguage for its main member.

    >>> [language_code(tag) for tag in ("DE", "deu", "ger", "en-GB", "pt_BR", "arb", "cmn")]
    ['de', 'de', 'de', 'en', 'pt', 'ar', 'zh']
    """
    import langcodes

    try:
        language = langcodes.Language.get(tag.strip()).prefer_macrolanguage()
    except ValueError:
        language = None
    if language is None or not langcodes.Language.make(language.language).is_valid():
        raise UserError(f"{tag!r} is not a language code; use one such as en, de or fra")
    return language.language or UNDETERMINED


def detect_language(text: str) -> str:
    import py3langid

    sample = _excerpts(text)
    if sum(map(str.isalpha, sample)) * 4 < len(sample):  # a table of figures, say
        sample = _excerpts(" ".join(word for word in text.split() if any(map(str.isalpha, word))))
    return language_code(py3langid.classify(sample)[0]) if sample else UNDETERMINED


def _excerpts(text: str) -> str:
    step = len(text) // EXCERPTS
    if step <= EXCERPT_LENGTH:
        return text
    starts = range((step - EXCERPT_LENGTH) // 2, EXCERPTS * step, step)
    return " ".join(text[start : start + EXCERPT_LENGTH] for start in starts)
