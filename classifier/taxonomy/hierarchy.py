"""Walking a taxonomy's parents."""

from collections.abc import Iterable

from classifier.taxonomy.classes import Class, Taxonomy


def parents_first(classes: Iterable[Class]) -> dict[str, tuple[str, ...]]:
    """Each id's parents, listed after them, without unknown parents and the links that close a cycle."""
    stated = {class_.id: class_.parents for class_ in classes}
    done: dict[str, tuple[str, ...]] = {}
    for start in stated:
        path = {} if start in done else {start: iter(stated[start])}  # no recursion: a chain may be long
        while path:
            id = next(reversed(path))
            parent = next((p for p in path[id] if p in stated and p not in done and p not in path), None)
            if parent is None:
                del path[id]
                done[id] = tuple(parent for parent in stated[id] if parent in done)
            else:
                path[parent] = iter(stated[parent])
    return done


def ancestors_at(taxonomy: Taxonomy, level: int) -> dict[str, tuple[str, ...]]:
    """For each id, its ancestors at `level`, where 1 is the top; or itself, if it is no deeper.

    A single scheme that holds the whole thesaurus is no level.
    """
    parents = parents_first((*taxonomy.groups, *taxonomy.classes))
    used = {parent for above in parents.values() for parent in above}
    roots = [id for id, above in parents.items() if not above and id in used]
    whole = roots[0] if len(roots) == 1 and roots[0] not in taxonomy.columns else None
    depths: dict[str, int] = {}
    found: dict[str, tuple[str, ...]] = {}
    for id, above in parents.items():
        depths[id] = 0 if id == whole else 1 + min((depths[parent] for parent in above), default=0)
        inherited = tuple(dict.fromkeys(ancestor for parent in above for ancestor in found[parent]))
        found[id] = (id,) if depths[id] <= level else inherited
    return found
