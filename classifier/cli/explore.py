"""``kbclassify classes`` and ``kbclassify query``: see how names are understood, and what they find."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import classifier
import kbindex
from classifier.cli import inputs, methods
from classifier.cli.index import Location, OptionalLocation

if TYPE_CHECKING:
    from classifier import Meaning

AsJson = Annotated[bool, Option("--json", help="Print JSON Lines, as when the output is not a terminal.")]


def classes(
    file: Annotated[Path | None, Argument(help="The classes: a table, SKOS, or a list of names.")] = None,
    names: inputs.ClassNames = None,
    location: OptionalLocation = None,
    method: methods.Name = methods.MethodName.jointmc,
    source_language: methods.SourceLanguage = None,
    target_language: methods.TargetLanguage = None,
    topics: methods.Topics = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines.")] = False,
    id_column: inputs.IdColumn = None,
    title_column: inputs.TitleColumn = None,
    text_column: inputs.TextColumn = None,
    language_column: inputs.LanguageColumn = None,
    class_id_column: inputs.ClassIdColumn = None,
    class_name_column: inputs.ClassNameColumn = None,
    class_parent_column: inputs.ClassParentColumn = None,
) -> None:
    """Show how each class is understood: its senses, and its terms in each language.

    With --index, the documents help to choose the senses, as they do when classifying.
    """
    taxonomy = inputs.taxonomy(file, names, class_id_column, class_name_column, class_parent_column)
    settings = methods.method(
        method, source_language=source_language, target_language=target_language, topics=topics
    )
    columns = inputs.columns(id_column, title_column, text_column, language_column)
    with kbindex.working_index(location, columns) as index:
        model = classifier.fit(index, taxonomy, method=settings).model
        for meaning in model.meanings(list(index.status() or index.lexicon.languages)):
            print(json.dumps(asdict(meaning), ensure_ascii=False) if as_json else describe(meaning))


def query(
    topic: Annotated[str, Argument(help="A word or phrase, in any language of the knowledge base.")],
    location: Location,
    language: Annotated[str | None, Option(metavar="CODE", help="The topic's language, if in doubt.")] = None,
    sense: Annotated[list[str] | None, Option(metavar="ID", help="Use this synset; may be repeated.")] = None,
    count: Annotated[int, Option(min=1, help="List at most this many documents.")] = 20,
    min_score: Annotated[float, Option(min=0, help="The lowest score to list.")] = 0.0,
    min_fraction: Annotated[float, Option(min=0, max=1, help="The same, as a fraction of the best.")] = 0.1,
    as_json: AsJson = False,
    id_column: inputs.IdColumn = None,
    title_column: inputs.TitleColumn = None,
    text_column: inputs.TextColumn = None,
    language_column: inputs.LanguageColumn = None,
) -> None:
    """List the documents of every language that are about a topic, best first."""
    from classifier.output import printable
    from kbindex.text.language import language_code

    columns = inputs.columns(id_column, title_column, text_column, language_column)
    with kbindex.working_index(location, columns) as index:
        answer = classifier.query(
            index,
            topic,
            language=language and language_code(language),
            senses=tuple(sense or ()),
            cutoff=kbindex.Cutoff(count, min_score, min_fraction),
        )
    print(describe(answer.meaning), file=sys.stderr)
    for hit in answer.hits:
        document = hit.document
        if as_json or not sys.stdout.isatty():
            found = {
                "id": document.id,
                "language": document.language,
                "title": document.title,
                "score": hit.score,
            }
            print(json.dumps({**found, "evidence": list(map(asdict, hit.evidence))}, ensure_ascii=False))
        else:
            words = ", ".join(evidence.text for evidence in hit.evidence)
            print(
                printable(f"{hit.score:.3f}  {document.language}  {document.id}  {document.title}  ({words})")
            )


def describe(meaning: "Meaning") -> str:
    from classifier.output import printable

    lines = [meaning.name if meaning.id == meaning.name else f"{meaning.name}  [{meaning.id}]"]
    for sense in meaning.senses:
        if sense.weight >= 0.05:
            lines.append(f"  {sense.term}: {sense.id} {sense.name} ({sense.weight:.0%}): {sense.gloss or ''}")
    if meaning.unknown:
        lines.append(f"  not in the knowledge base: {', '.join(meaning.unknown)}")
    lines += [f"  {language}  {', '.join(terms)}" for language, terms in meaning.terms.items()]
    return "\n".join(map(printable, lines)) + "\n"
