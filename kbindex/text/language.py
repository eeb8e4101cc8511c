"""Language codes and detection."""

from functools import cache

import langcodes

from kbindex.errors import UserError

UNDETERMINED = "und"
"""The language of a text without letters, or of class names that do not state theirs."""

DETECTION_LENGTH = 2000
"""Characters read to detect a language: more is slower, fewer may see only a foreign letterhead."""


@cache
def language_code(tag: str) -> str:
    """Our code for a language tag: ISO 639-1 where there is one, and the macrolanguage for its main member.

    >>> [language_code(tag) for tag in ("DE", "deu", "ger", "en-GB", "pt_BR", "arb", "cmn")]
    ['de', 'de', 'de', 'en', 'pt', 'ar', 'zh']
    """
    try:
        language = langcodes.Language.get(tag.strip()).prefer_macrolanguage()
    except ValueError:
        language = None
    if language is None or not langcodes.Language.make(language.language).is_valid():
        raise UserError(f"{tag!r} is not a language code; use one such as en, de or fra")
    return language.language or UNDETERMINED


def detect_language(text: str) -> str:
    import py3langid

    middle = max(0, len(text) - DETECTION_LENGTH) // 2
    sample = text[middle : middle + DETECTION_LENGTH]
    if not any(map(str.isalpha, sample)):
        return UNDETERMINED
    return language_code(py3langid.classify(sample)[0])
