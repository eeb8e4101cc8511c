"""Language codes and detection."""

import re
from functools import cache
from importlib.metadata import version
from typing import Any

from kbindex.errors import UserError
from kbindex.home import home

UNDETERMINED = "und"
"""The language of a text without letters, or of class names that do not state theirs."""

EXCERPTS = 6
EXCERPT_LENGTH = 100
"""A language is detected from evenly spaced excerpts, so that a foreign letterhead or quotation does not
decide. More characters are slower, and no more often right."""

PRIOR_BONUS = {"en": 11, "de": 10, "fr": 10, "it": 10, "es": 10}
"""Added to the log scores of the starter's languages, since a few words fit some rare language by chance.
More gains little on titles, and takes short texts from other languages. English wins near ties."""
BONUS_PER_CHARACTER = 0.06
"""A list of names, or a text in two languages, fits a rare language better the longer it is."""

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
    scores = dict(_identifier().rank(sample))
    del scores["zxx"]  # "no language" has nothing to fetch
    if _LATIN.search(sample):  # two Chinese characters score little, yet rule the favoured languages out
        for language, bonus in PRIOR_BONUS.items():
            scores[language] += bonus + BONUS_PER_CHARACTER * len(sample)
    best = max(scores, key=scores.__getitem__)
    return language_code(best) if scores[best] > _NO_EVIDENCE else "en"


@cache
def _identifier() -> Any:
    from py3langid.langid import LanguageIdentifier

    from kbindex.storage import cached_arrays

    model = cached_arrays(home() / "cache" / f"py3langid-{version('py3langid')}", _unpack_model)
    lists = {name: model[name].tolist() for name in ("nb_classes", "tk_row", "tk_output")}
    return LanguageIdentifier(**model | lists | {"tk_nextmove": memoryview(model["tk_nextmove"])})


def _unpack_model() -> dict[str, Any]:
    """It takes half a second, so it is kept as arrays. Half precision would be converted for each text."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    names = "nb_pc", "nb_classes", "tk_nextmove", "tk_row", "tk_output"
    return {"nb_ptc": model.nb_ptc.astype("float32"), **{name: getattr(model, name) for name in names}}


def _excerpts(text: str) -> str:
    step = len(text) // EXCERPTS
    if step <= EXCERPT_LENGTH:
        return text
    starts = range((step - EXCERPT_LENGTH) // 2, EXCERPTS * step, step)
    return " ".join(text[start : start + EXCERPT_LENGTH] for start in starts)
