"""Runs the installed command as a whole process, in a home folder of its own."""

import subprocess
import sys
from argparse import Namespace
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kb_measure import Cost, measure
from markdown_table import heading, row

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
EXAMPLE = "classify", EXAMPLES / "documents.jsonl", "--classes", EXAMPLES / "classes.csv"
TIMED_OUT = 124


@dataclass(frozen=True)
class Bench:
    options: Namespace
    scratch: Path

    @property
    def output(self) -> Path:
        return self.scratch / "predictions.jsonl"

    def folder(self, corpus: str) -> Path:
        return self.options.shared / "corpora" / corpus

    def documents(self, corpus: str) -> Path:
        return self.folder(corpus) / "documents.jsonl.gz"

    def classes(self, corpus: str) -> Path:
        own = self.folder(corpus) / "classes.csv"
        return own if own.exists() else self.options.shared / "taxonomies/eurovoc.ttl.gz"

    @cached_property
    def home(self) -> Path:
        """One in which the starter is unpacked and its arrays are built."""
        home = self.scratch / "home"
        if not home.exists():
            self.run("first run", *EXAMPLE, home=home)
        return home

    def run(self, name: str, *arguments: str | Path, home: Path | None = None) -> Cost | None:
        """A command that fails or passes the time limit gets a row that says so, and the rest go on."""
        command = Path(sys.executable).with_name("kbclassify")
        limited = "timeout", "--foreground", str(self.options.limit), command
        try:
            return measure(*limited, *arguments, KBCLASSIFY_HOME=str(home or self.home))
        except subprocess.CalledProcessError as error:
            is_late = error.returncode == TIMED_OUT
            row(name, f"over {self.options.limit}" if is_late else f"failed ({error.returncode})", "", "", "")
            return None

    def time(self, name: str, *arguments: str | Path, against: Cost | None = None) -> Cost | None:
        cost = self.run(name, *arguments)
        report(name, cost, f"{cost.seconds / against.seconds:.2f}×" if cost and against else "")
        return cost

    def classify(
        self, name: str, classes: Path, *arguments: str | Path, against: Cost | None = None
    ) -> Cost | None:
        return self.time(
            name, "classify", *arguments, "--classes", classes, "--output", self.output, against=against
        )


def table(title: str, last_column: str = "Note") -> None:
    heading(title, "Work", "Seconds", "CPU seconds", "Peak MB", last_column)


def report(name: str, cost: Cost | None, note: str = "") -> None:
    if cost:
        row(name, f"{cost.seconds:.2f}", f"{cost.cpu_seconds:.2f}", f"{cost.megabytes:,.0f}", note)
