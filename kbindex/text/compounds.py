"""Split closed compounds, such as German "Windkraftanlage", into words that the knowledge base knows."""

from collections.abc import Mapping

LINKS = {
    "de": ("", "s", "es", "n", "en"),
    "nl": ("", "s", "e", "en"),
    "da": ("", "s", "e"),
    "no": ("", "s", "e"),
    "nb": ("", "s", "e"),
    "sv": ("", "s"),
    "fi": ("",),
}
"""The languages that compound, and the letters that may stand between two parts."""

SHORTEST_PART = 3
"""Shorter parts turn up by chance in most long words."""
SHORTEST_LONE_PART = 5
"""The same, for a known part whose neighbour is unknown and so cannot confirm the split."""
LONGEST_COMPOUND = 64
"""Longer tokens are codes, not words."""


def split_compound(word: str, known: Mapping[str, str], language: str) -> list[str]:
    """The lemmas of a word's parts, or nothing. `known` gives the lemma of each form that may be a part.

    >>> split_compound("arbeitsmärkte", {"arbeit": "arbeit", "märkte": "markt"}, "de")
    ['arbeit', 'markt']
    """
    if len(word) > LONGEST_COMPOUND:
        return []
    links = LINKS[language]
    return _cover(word, known, links) or _lone_part(word, known)


def possible_parts(word: str) -> set[str]:
    """Every form that `split_compound` may look up for this word."""
    word = word[:LONGEST_COMPOUND]
    pieces = {word[start:end] for end in range(len(word) + 1) for start in range(end)}
    return pieces | {piece + "e" for piece in pieces}


def _cover(word: str, known: Mapping[str, str], links: tuple[str, ...], depth: int = 3) -> list[str]:
    """Known parts that make up the whole word, taking the longest head that allows it."""
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        if (head := known.get(word[cut:])) is None:
            continue
        fronts = [word[: cut - len(link)] for link in links if word.endswith(link, 0, cut)]
        for front in (*fronts, word[:cut] + "e"):  # "Schul-" is "Schule"
            if len(front) >= SHORTEST_PART and front in known:
                return [known[front], head]
        for front in fronts if depth > 1 else ():
            if parts := _cover(front, known, links, depth - 1):
                return [*parts, head]
    return []


def _lone_part(word: str, known: Mapping[str, str]) -> list[str]:
    """The longest known beginning and the longest known end."""
    sizes = range(len(word) - SHORTEST_PART - 1, SHORTEST_LONE_PART - 1, -1)
    front = next((known[word[:size]] for size in sizes if word[:size] in known), None)
    head = next((known[word[-size:]] for size in sizes if word[-size:] in known), None)
    return [part for part in (front, head) if part]
