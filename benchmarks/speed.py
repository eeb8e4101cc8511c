"""Time and peak memory of whole processes: python benchmarks/speed.py SHARED [--only PART...]

Needs Linux, GNU time and, for MiniLM, the 'encoder' extra. Annif belongs in an environment of its own, with
NLTK's punkt_tab in the folder that NLTK_DATA names.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from kb_measure import Cost
from speed_bench import EXAMPLE, Bench, report, table
from speed_corpora import Recombiner
from speed_peers import peers
from speed_shapes import SHAPES, SOURCE, shapes

REPEATS = 5
TOPIC = "renewable energy"
LABELLED = 1000
"""Documents whose labels rmgt gets, whatever the corpus's size."""


def start(bench: Bench) -> None:
    table("Starting")
    home = bench.scratch / "home"
    shutil.rmtree(home, ignore_errors=True)
    name = "First run on the example, in an empty home"
    report(name, bench.run(name, *EXAMPLE, home=home))
    for name, arguments in (("`--help`", ["--help"]), ("Later run on the example", EXAMPLE)):
        costs = [bench.run(name, *arguments) for _ in range(REPEATS)]
        if all(costs):
            report(name, sorted(costs, key=lambda cost: cost.seconds)[REPEATS // 2], f"median of {REPEATS}")


def methods(bench: Bench) -> None:
    table("Other methods and commands")
    for corpus in ("debian", "eurlex"):
        for method in ("names", "jointmc"):
            name = f"`classify --method {method}` {corpus}"
            bench.classify(name, bench.classes(corpus), bench.documents(corpus), "--method", method)
    index = "--index", bench.scratch / "index"
    bench.time(f"`index add` {SOURCE}", "index", "add", bench.documents(SOURCE), *index)
    bench.time("`query` it", "query", TOPIC, *index)
    if bench.classify("`classify --index` it", bench.classes(SOURCE), *index):
        bench.time("`evaluate` that", "evaluate", bench.output, "--gold", bench.folder(SOURCE) / "gold.csv")


def scale(bench: Bench) -> None:
    table("Scale", "Time against the size before")
    recombiner, before = Recombiner(bench.folder(SOURCE)), {}
    for size in bench.options.sizes:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
            before = _at_size(bench, recombiner, size, Path(folder), before)


def _at_size(
    bench: Bench, recombiner: Recombiner, size: int, folder: Path, before: dict[str, Cost | None]
) -> dict[str, Cost | None]:
    costs: dict[str, Cost | None] = {}
    index = "--index", folder / "index"

    def time(work: str, *arguments: str | Path) -> None:
        costs[work] = bench.time(f"{size:,}: {work}", *arguments, *index, against=before.get(work))

    time("`index add`", "index", "add", recombiner.write(folder / "all.jsonl", 0, size))
    time("adding 1% more", "index", "add", recombiner.write(folder / "more.jsonl", size, -(-size // 100)))
    time("`query`", "query", TOPIC)
    files = "--classes", bench.classes(SOURCE), "--output", folder / "predictions.jsonl"
    for method in bench.options.methods:
        labelled = ()
        if method == "rmgt":
            labelled = "--labelled", recombiner.write_labels(folder / "labels.csv", size, LABELLED)
        time(f"`classify --index --method {method}`", "classify", "--method", method, *files, *labelled)
    return costs


PARTS = {part.__name__: part for part in (start, peers, methods, scale, shapes)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("shared", type=Path, help="the folder with corpora/ and taxonomies/")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), help="parts to run")
    add("--annif", type=Path, metavar="COMMAND", help="peers: the path of the annif command")
    add("--sizes", nargs="+", type=int, default=[21_000, 210_000], help="scale: numbers of documents")
    add("--methods", nargs="+", choices=("auto", "names", "jointmc", "rmgt"), default=["auto"], help="scale")
    add("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES), help="shapes: which of them")
    add("--shrink", type=int, default=1, metavar="N", help="shapes: make generated inputs N times smaller")
    add("--limit", type=int, default=0, metavar="SECONDS", help="stop any kbclassify that takes longer")
    options = parser.parse_args()
    if not (options.shared / "corpora").is_dir():
        parser.error(f"{options.shared}: it has no corpora/ folder")
    if options.annif and not Path(os.environ.get("NLTK_DATA", ""), "tokenizers/punkt_tab/english").is_dir():
        parser.error("Annif needs tokenizers/punkt_tab in the folder that NLTK_DATA names")

    print(f"Cores: {len(os.sched_getaffinity(0))}. Load before starting: {os.getloadavg()[0]:.1f}.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for part in dict.fromkeys(options.only):
            PARTS[part](bench)


if __name__ == "__main__":
    main()
