"""The ``kbclassify`` command. Each command imports what it needs when it runs, so that help is instant."""

import atexit
import gc
import io
import logging
import os
import sys

import typer

from classifier.cli import classify, evaluate, experiment, explore, index, kb, kibana, serve
from kbindex.errors import UserError

app = typer.Typer(
    help="Sort multilingual documents into your own classes, with a reason for every label.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(classify.classify)
app.command()(explore.classes)
app.command()(explore.query)
app.command()(serve.serve)
app.command()(evaluate.evaluate)
app.command()(experiment.experiment)
app.add_typer(index.app, name="index")
app.add_typer(kb.app, name="kb")
app.add_typer(kibana.app, name="kibana")


def main() -> None:
    # Collecting among the libraries' objects, as they load and again at exit, is a tenth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # OpenBLAS's idle threads spin for a tenth of a second after each product, on cores that ours need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    logging.basicConfig(format="kbclassify: %(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):  # results must not depend on the locale
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    try:
        app()
    except UserError as error:
        sys.exit(f"kbclassify: {error}")
    except OSError as error:
        sys.exit(
            f"kbclassify: {error.filename}: {error.strerror}" if error.filename else f"kbclassify: {error}"
        )
