"""``kbclassify kb``: manage the knowledge base."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import kbindex
from classifier.cli.inputs import AsJson
from classifier.cli.tables import print_lines, print_table

if TYPE_CHECKING:
    from kbindex import ImportReport, Sense

app = Typer(help="Import, inspect and export the knowledge base.", no_args_is_help=True)

Languages = Annotated[
    list[str] | None, Option("--language", "-l", help="Only these languages, such as de,fr. May be repeated.")
]

SHOWN = 12
"""Languages of a source, and targets of a relation, that are printed; JSON has them all."""

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}


@app.command("import")
def import_(
    paths: Annotated[list[Path], Argument(help="Files, folders or archives; the format is recognised.")],
    languages: Languages = None,
    starter: Annotated[bool, Option(help="Begin a new knowledge base with the built-in one.")] = True,
) -> None:
    """Import wordnets or BabelNet dumps: all of them or, on any error, none."""
    _show_report(kbindex.import_sources(paths, _codes(languages), starter=starter))


@app.command()
def fetch(
    languages: Annotated[list[str] | None, Argument(help="Language codes, such as de fr.")] = None,
    more: Languages = None,
    mirror: Annotated[
        str | None, Option(help="A server that has each https://HOST/PATH at MIRROR/HOST/PATH.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the addresses and licences.")] = False,
) -> None:
    """Download the open wordnets of some languages from their publishers, and import them."""
    codes = _codes(languages) + _codes(more)
    for download in kbindex.downloads_for(codes):
        text = f"{download.title}\n  {download.url}\n  Licence: {download.licence}"
        print(text, file=sys.stdout if dry_run else sys.stderr)
    if not dry_run:
        _show_report(kbindex.fetch_sources(codes, mirror=mirror))


@app.command("list")
def list_(as_json: AsJson = False) -> None:
    """List the sources, with their licences, languages and sizes."""
    sources = kbindex.list_sources()
    if as_json:
        _show_json([asdict(each.source) | asdict(each.counts) for each in sources])
        return
    print_table(
        ("Source", "Synsets", "Senses", "Languages", "Licence"),
        (
            (
                each.source.name + "*" * each.source.reduced,
                each.counts.synsets,
                each.counts.senses,
                _some(list(each.counts.languages)),
                each.source.licence,
            )
            for each in sources
        ),
    )
    if any(each.source.reduced for each in sources):
        print("\n* Glosses are reduced to their content words; `kb fetch` or `kb import` brings full ones.")


@app.command()
def lookup(
    word: Annotated[list[str], Argument(help="A word or phrase, or a synset's id.")],
    languages: Languages = None,
    as_json: AsJson = False,
) -> None:
    """Show a word's senses, with their glosses, translations and relations."""
    senses = kbindex.look_up(" ".join(word), _codes(languages))
    if as_json:
        _show_json([asdict(sense) for sense in senses])
    elif not senses:
        raise kbindex.UserError(f"{' '.join(word)!r} is not in the knowledge base; `kb fetch` adds languages")
    else:
        for sense in senses:
            _show_sense(sense)


@app.command()
def remove(names: Annotated[list[str], Argument(help="Sources, as `kb list` names them.")]) -> None:
    """Take sources out of the knowledge base."""
    kbindex.remove_sources(names)
    print(f"Removed {', '.join(names)}", file=sys.stderr)


@app.command()
def export(
    path: Annotated[Path, Argument(help="The file to write; compressed if it ends in .gz or .xz.")],
    sources: Annotated[
        list[str] | None, Option("--source", help="Only this source. May be repeated.")
    ] = None,
    reduce_glosses: Annotated[
        bool, Option("--reduce-glosses", help="Write each gloss as its set of content words.")
    ] = False,
) -> None:
    """Write the knowledge base as a JSON Lines dump that `kb import` reads."""
    kbindex.export_sources(path, sources or (), reduce_glosses=reduce_glosses)


def _codes(languages: list[str] | None) -> list[str]:
    return ",".join(languages or ()).replace(",", " ").split()


def _show_report(report: "ImportReport") -> None:
    rows: list[Sequence[str | int]] = []
    for each in report.sources:
        counts, languages = each.counts, each.counts.languages
        totals = counts.synsets, counts.senses, counts.glosses, counts.relations
        rows.append((each.source.name, _some(list(languages), 3), *totals, each.outcome, each.source.licence))
        if len(languages) > 1:
            rows += [("", code, n.synsets, n.senses, n.glosses, "", "", "") for code, n in languages.items()]
    print_table(
        ("Source", "Language", "Synsets", "Senses", "Glosses", "Relations", "Result", "Licence"), rows
    )
    if report.skipped:
        print()
        print_table(
            ("Skipped", ""), sorted(((count, why) for why, count in report.skipped.items()), reverse=True)
        )


def _show_sense(sense: "Sense") -> None:
    notes = [PARTS_OF_SPEECH[sense.pos], *["named entity"] * sense.named]
    notes += [f"tagged {sense.count:,}×"] * (sense.count > 0)
    lines = [f"{sense.synset}  {', '.join(notes)}"]
    lines += [f"  gloss ({code}): {gloss}" for code, gloss in sense.glosses.items()]
    lines += [f"  {code}: {', '.join(lemmas)}" for code, lemmas in sense.lemmas.items()]
    for kind, relations in groupby(sense.relations, lambda relation: relation.type):
        lines.append(f"  {kind} → {_some([relation.name for relation in relations])}")
    print_lines([*lines, ""])


def _some(items: Sequence[str], limit: int = SHOWN) -> str:
    return ", ".join(items[:limit]) + (f" and {len(items) - limit:,} more" if len(items) > limit else "")


def _show_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))
