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
    from classifier import Hit, Meaning, Passage

LINE = 110

AsJson = Annotated[bool, Option("--json", help="Print JSON Lines, as when the output is not a terminal.")]


def classes(
    file: Annotated[Path | None, Argument(help="The classes: a table, SKOS, or a list of names.")] = None,
    names: inputs.ClassNames = None,
    location: OptionalLocation = None,
    method: methods.Name = methods.MethodName.auto,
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
    print(describe(answer.meaning, others=True), file=sys.stderr)
    if not answer.hits:
        print("No document passes the cutoff; try other words or senses.", file=sys.stderr)
    elif as_json or not sys.stdout.isatty():
        for hit in answer.hits:
            print(json.dumps(_record(hit), ensure_ascii=False))
    else:
        _show(answer.hits)


def _record(hit: "Hit") -> dict[str, object]:
    return {
        "id": hit.document.id,
        "language": hit.document.language,
        "title": hit.document.title,
        "score": hit.score,
        "evidence": list(map(asdict, hit.evidence)),
        "passage": asdict(hit.passage),
    }


def _show(hits: "tuple[Hit, ...]") -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Span, Text

    from classifier.output import printable

    def marked(passage: "Passage", style: str = "") -> Text:
        return Text(
            printable(passage.text), style, spans=[Span(*mark, "bold yellow") for mark in passage.marks]
        )

    console = Console()
    for hit in hits:
        about = printable(f"  {hit.document.language}  {hit.document.id}")
        console.print(Text.assemble(f"{hit.score:.3f}  ", marked(hit.title, "bold"), (about, "dim")))
        console.print(Padding(marked(hit.passage), (0, 0, 1, 7), expand=False))


def describe(meaning: "Meaning", others: bool = False) -> str:
    """With `others`, the senses that were passed over too."""
    from classifier.output import printable

    lines = [meaning.name if meaning.id == meaning.name else f"{meaning.name}  [{meaning.id}]"]
    for sense in meaning.senses:
        if sense.weight >= 0.05:
            lines.append(f"  {sense.term}: {sense.id} {sense.name} ({sense.weight:.0%}): {sense.gloss or ''}")
    passed_over = [sense for sense in meaning.senses if others and sense.weight < 0.05]
    if passed_over:
        lines.append("  other senses, for --sense ID:")
        lines += [
            f"    {each.term}: {each.id} {each.name}: {each.gloss or ''}"[:LINE] for each in passed_over
        ]
    if meaning.unknown:
        lines.append(f"  not in the knowledge base: {', '.join(meaning.unknown)}")
    lines += [f"  {language}  {', '.join(terms)}" for language, terms in meaning.terms.items()]
    return "\n".join(map(printable, lines)) + "\n"
