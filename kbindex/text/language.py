"""Language codes and detection."""

import re
from copy import copy
from functools import cache
from typing import Any

from kbindex.errors import UserError

UNDETERMINED = "und"
"""The language of a text without letters, or of class names that do not state theirs."""

EXCERPTS = 6
EXCERPT_LENGTH = 100
"""A language is detected from evenly spaced excerpts, so that a foreign letterhead or quotation does not
decide. More characters are slower, and no more often right."""

PRIOR_BONUS = {"en": 11, "de": 10, "fr": 10, "it": 10, "es": 10}
"""Added to the log scores of the starter's languages, since a few words fit some rare language by chance.
More gains little on titles, and takes short texts from other languages. English wins near ties."""

_LOCAL_NAMES = {
    "en": "Englisch anglais inglese inglés",
    "de": "Deutsch allemand tedesco alemán",
    "fr": "Französisch français francais francese francés",
    "it": "Italienisch italien italiano",
    "es": "Spanisch espagnol spagnolo español espanol",
}
_LATIN = re.compile("[A-Za-z]")
_NO_EVIDENCE = -1e30
"""Below any real log score, and above py3langid's for a text in which it knows nothing."""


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


@cache
def language_names() -> dict[str, str]:
    """Codes by lower-case name: in English if the code has two letters, and the starter's in each other.

    >>> [language_names()[name] for name in ("german", "deutsch", "greek", "swahili")]
    ['de', 'de', 'el', 'sw']
    """
    from langcodes.registry_parser import parse_registry

    names = {
        name.partition(" (")[0].removeprefix("Modern ").casefold(): entry["Subtag"]
        for entry in parse_registry()  # type: ignore[no-untyped-call]
        if entry["Type"] == "language" and len(entry["Subtag"]) == 2
        for name in entry["Description"]
    }
    names |= {name: code for code, local in _LOCAL_NAMES.items() for name in local.casefold().split()}
    return {name: language_code(code) for name, code in names.items()}


def detect_language(text: str) -> str:
    sample = _excerpts(text)
    if sum(map(str.isalpha, sample)) * 4 < len(sample):  # a table of figures, say
        sample = _excerpts(" ".join(word for word in text.split() if any(map(str.isalpha, word))))
    if not sample:
        return UNDETERMINED
    plain, favouring = _identifiers()
    # Two Chinese characters are weak evidence by their score, yet rule the favoured languages out.
    language, score = (favouring if _LATIN.search(sample) else plain).classify(sample)
    return language_code(language) if score > _NO_EVIDENCE else "en"


@cache
def _identifiers() -> tuple[Any, Any]:
    """py3langid without and with the bonus. As part of the model's priors it takes no time per text."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    plain = LanguageIdentifier.from_model_file(MODEL_FILE)
    plain.nb_pc[plain.nb_classes.index("zxx")] = _NO_EVIDENCE  # "no language" has nothing to fetch
    favouring = copy(plain)
    favouring.nb_pc = plain.nb_pc.copy()
    for language, bonus in PRIOR_BONUS.items():
        favouring.nb_pc[plain.nb_classes.index(language)] += bonus
    return plain, favouring


def _excerpts(text: str) -> str:
    step = len(text) // EXCERPTS
    if step <= EXCERPT_LENGTH:
        return text
    starts = range((step - EXCERPT_LENGTH) // 2, EXCERPTS * step, step)
    return " ".join(text[start : start + EXCERPT_LENGTH] for start in starts)
