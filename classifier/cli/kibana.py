"""``kbclassify kibana``: the dashboard of published results. Also the options that publish them."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import classifier
import kbindex
from kbindex.index.elastic.address import Address, is_address

if TYPE_CHECKING:
    from classifier import Labels, Prediction, Results, Taxonomy
    from kbindex import Columns

app = typer.Typer(help="Install or export the Kibana dashboard of published results.", no_args_is_help=True)

_DEFAULT = "kbclassify-results"
Name = Annotated[str, Option("--results", metavar="NAME", help="The name that the runs are published under.")]
Publish = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="Also write the results to http(s)://host:port/name, for Kibana. "
        f"With an --index on a server, the default is {_DEFAULT} there.",
    ),
]
NoPublish = Annotated[bool, Option("--no-publish", help="Write no results to the server of --index.")]
Gold = Annotated[Path | None, Option(help="Right labels to publish beside the results; never learnt from.")]


@app.command()
def install(
    url: Annotated[str, Argument(help="Kibana, such as http://localhost:5601; add /s/NAME for a space.")],
    results: Name = _DEFAULT,
) -> None:
    """Install the data views and the dashboard, replacing an earlier copy, and print its address."""
    print(classifier.install_dashboard(url, results))


@app.command()
def export(
    output: Annotated[Path | None, Option(help="Write to this .ndjson file.")] = None,
    results: Name = _DEFAULT,
) -> None:
    """Write them as a file, for Stack Management > Saved Objects > Import."""
    text = classifier.dashboard_file(results)
    if output is None:
        sys.stdout.write(text)
    elif output.suffix == ".ndjson":
        output.write_text(text, "utf-8")
    else:
        raise kbindex.UserError(f"{output}: Kibana imports only .ndjson files; end the name in that")


def destination(url: str | None, declined: bool, location: str | None, gold: Path | None) -> "Results | None":
    """Where a run is published, if anywhere."""
    if url and declined:
        raise kbindex.UserError("--publish and --no-publish contradict each other; leave one out")
    if url:
        return classifier.Results(url)
    if location and is_address(location) and not declined:
        return classifier.Results(Address.of_index(location).beside(_DEFAULT))
    if gold:
        raise kbindex.UserError("--gold only adds to published results; give --publish, or use 'evaluate'")
    return None


def gold_labels(
    file: Path | None, taxonomy: "Taxonomy", columns: "Columns", level: int | None
) -> "Labels | None":
    """At the level at which the labels are shown."""
    gold = classifier.read_labels(file, taxonomy, columns) if file else None
    return classifier.roll_up_labels(gold, taxonomy, level) if gold and level else gold


@contextmanager
def publishing(
    results: "Results | None", method: str, gold: "Labels | None"
) -> Iterator[Callable[[Iterable["Prediction"]], Iterable["Prediction"]]]:
    """Gives a function through which the predictions must pass."""
    if results is None:
        yield iter
        return
    with results.run(method, gold) as run:
        yield run.through
    typer.echo(f"Published {run.rows:,} rows to {results.address} as run {run.id}.", err=True)
