"""Names of sources and languages."""

import re
from functools import cache

from kbindex.errors import UserError
from kbindex.text.language import language_code


def slug(label: str) -> str:
    """A source name that is easy to type.

    >>> slug("WOLF (Wordnet Libre du Français) fra")
    'wolf-fra'
    """
    return "-".join(re.findall(r"[\w.]+", re.sub(r"\(.*?\)", "", label).lower()))


@cache
def known_language(tag: str) -> str | None:
    """Our code for `tag`, or None: large dumps use private codes, which is no reason to refuse them."""
    try:
        return language_code(tag)
    except UserError:
        return None
