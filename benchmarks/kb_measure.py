"""Time and memory of a whole process, for the knowledge base's benchmarks (Linux)."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.megabytes:,.0f} MB"


def measure(*command: str | Path, **variables: str) -> Cost:
    """GNU time starts the command, because a child of this process would inherit its peak memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        start = time.perf_counter()
        timed = ["/usr/bin/time", "-o", report.name, "-f", "%U %S %M", *command]
        subprocess.run(timed, env=os.environ | variables, stdout=subprocess.DEVNULL, check=True)
        user, system, kilobytes = map(float, report.read().split())
    return Cost(time.perf_counter() - start, user + system, kilobytes / 1024)


def kbclassify(home: Path, *arguments: str | Path) -> Cost:
    return measure(Path(sys.executable).with_name("kbclassify"), *arguments, KBCLASSIFY_HOME=str(home))
