"""The same results at a higher level of the taxonomy, or with names in another language."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from classifier.labels import Labels
from classifier.predictions import Label, Prediction
from classifier.taxonomy.classes import Taxonomy
from classifier.taxonomy.hierarchy import ancestors_at
from kbindex.errors import UserError
from kbindex.text.language import language_code


def roll_up(predictions: Iterable[Prediction], taxonomy: Taxonomy, level: int) -> Iterator[Prediction]:
    """Replace each label by its ancestors at `level`, where 1 is the top.

    An ancestor takes the score and evidence of its best label.
    """
    ancestors = _ancestors(taxonomy, level)
    names = _names(taxonomy, None)

    def rolled(prediction: Prediction) -> Prediction:
        labels: dict[str, Label] = {}
        for label in prediction.labels:
            for id in ancestors.get(label.id, (label.id,)):
                if id not in labels or (label.given and not labels[id].given):
                    labels[id] = label if id == label.id else replace(label, id=id, name=names[id])
        return replace(prediction, labels=tuple(labels.values()))

    return map(rolled, predictions)


def roll_up_labels(gold: Labels, taxonomy: Taxonomy, level: int) -> Labels:
    """The same for gold labels. Rejections go, since they say nothing about a broader class."""
    ancestors = _ancestors(taxonomy, level)

    def rolled(classes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(id for class_ in classes for id in ancestors.get(class_, (class_,))))

    parts = ({id: rolled(classes) for id, classes in part.items()} for part in (gold.complete, gold.accepted))
    return Labels(*parts)


def in_language(predictions: Iterable[Prediction], taxonomy: Taxonomy, language: str) -> Iterator[Prediction]:
    """Name each label in `language`; a class without such a name keeps its usual one."""
    code = language_code(language)
    available = sorted({code for class_ in taxonomy.classes for code in class_.names})
    if code not in available:
        raise UserError(f"no class has a name in {language!r}; choose from {', '.join(available)}")
    names = _names(taxonomy, code)

    def renamed(prediction: Prediction) -> Prediction:
        labels = (replace(label, name=names.get(label.id, label.name)) for label in prediction.labels)
        return replace(prediction, labels=tuple(labels))

    return map(renamed, predictions)


def _ancestors(taxonomy: Taxonomy, level: int) -> dict[str, tuple[str, ...]]:
    if level < 1:
        raise UserError(f"there is no level {level}; the top level is 1")
    if not any(class_.parents for class_ in taxonomy.classes):
        raise UserError(
            "the classes have no parents to roll up to; add a parent column, or leave out --level"
        )
    return ancestors_at(taxonomy, level)


def _names(taxonomy: Taxonomy, language: str | None) -> dict[str, str]:
    return {node.id: node.name(language) for node in (*taxonomy.groups, *taxonomy.classes)}
