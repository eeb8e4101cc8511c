"""Time and peak memory of whole processes: python benchmarks/speed.py SHARED [--only PART...]

Needs Linux, GNU time and, for MiniLM, the 'encoder' extra. Annif and wn belong in an environment of their own
(--peers), with NLTK's punkt_tab in the folder that NLTK_DATA names. Elasticsearch needs .ci/opensearch.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from kb_measure import Cost
from speed_bench import EXAMPLE, Bench, report, table
from speed_corpora import Recombiner
from speed_peers import peers
from speed_shapes import SHAPES, SOURCE, shapes

REPEATS = 5
TOPICS = "renewable energy", "Brücken", "apprentissage automatique", "Windkraftanlagen"
LABELLED = 1000
"""Documents whose labels rmgt gets, whatever the corpus's size."""


def start(bench: Bench) -> None:
    table("Starting")
    home = bench.scratch / "home"
    shutil.rmtree(home, ignore_errors=True)
    name = "First run on the example, in an empty home"
    report(name, bench.run(name, *EXAMPLE, home=home))
    _median(bench, "`--help`", "--help")
    _median(bench, "Later run on the example", *EXAMPLE)


def _median(bench: Bench, name: str, *arguments: str | Path) -> None:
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
    for topic in TOPICS:
        _median(bench, f"`query` it for {topic}", "query", topic, *index)
    bench.time("`classes` on it", "classes", bench.classes(SOURCE), *index)
    model = bench.scratch / "saved.model"
    if bench.classify("`classify --index --save` it", bench.classes(SOURCE), *index, "--save", model):
        bench.time("`evaluate` that", "evaluate", bench.output, "--gold", bench.folder(SOURCE) / "gold.csv")
        bench.time("`classify --model` debian", "classify", bench.documents("debian"), "--model", model)
    bench.time("`kb lookup`", "kb", "lookup", "energy")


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
    time("`query`", "query", TOPICS[0])
    files = "--classes", bench.classes(SOURCE), "--output", folder / "predictions.jsonl"
    for method in bench.options.methods:
        labelled = ()
        if method == "rmgt":
            labelled = "--labelled", recombiner.write_labels(folder / "labels.csv", size, LABELLED)
        time(f"`classify --index --method {method}`", "classify", "--method", method, *files, *labelled)
    return costs


def graph(bench: Bench) -> None:
    _script(bench, "rmgt_speed.py", bench.options.shared)


def wordnet(bench: Bench) -> None:
    if bench.options.peers:
        _script(bench, "kb_import.py", bench.options.shared, bench.options.peers / "bin/python")
    else:
        print("\nwn was not run: give --peers")


def babelnet(bench: Bench) -> None:
    _script(bench, "kb_babelnet.py", bench.scratch)


def python(bench: Bench) -> None:
    _script(bench, "python_api.py", bench.options.shared)


def http(bench: Bench) -> None:
    _script(bench, "http_latency.py", bench.options.shared)


def page(bench: Bench) -> None:
    _script(bench, "http_latency.py", bench.options.shared, "--page")


def elasticsearch(bench: Bench) -> None:
    _script(bench, "elasticsearch_throughput.py", bench.options.shared)


def _script(bench: Bench, name: str, *arguments: str | Path) -> None:
    """A part that needs a process of its own. If it fails, the rest go on."""
    print(f"\n## {name}\n", flush=True)
    command = sys.executable, Path(__file__).with_name(name), *arguments
    if status := subprocess.run(command, env=os.environ | {"KBCLASSIFY_HOME": str(bench.home)}).returncode:
        print(f"failed ({status})", flush=True)


PARTS = {
    part.__name__: part
    for part in (
        start,
        peers,
        graph,
        wordnet,
        methods,
        python,
        http,
        page,
        elasticsearch,
        shapes,
        scale,
        babelnet,
    )
}
METHODS = ["auto", "names", "jointmc", "rmgt"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("shared", type=Path, help="the folder with corpora/ and taxonomies/")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), help="parts to run")
    add("--peers", type=Path, metavar="FOLDER", help="a virtual environment with annif and wn")
    add("--sizes", nargs="+", type=int, default=[21_000, 210_000, 1_000_000], help="scale: documents")
    add("--methods", nargs="+", choices=METHODS, default=METHODS, help="scale: which of them")
    add("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES), help="shapes: which of them")
    add("--shrink", type=int, default=1, metavar="N", help="shapes: make generated inputs N times smaller")
    add("--limit", type=int, default=0, metavar="SECONDS", help="stop any kbclassify that takes longer")
    options = parser.parse_args()
    if not (options.shared / "corpora").is_dir():
        parser.error(f"{options.shared}: it has no corpora/ folder")
    if options.peers and not Path(os.environ.get("NLTK_DATA", ""), "tokenizers/punkt_tab/english").is_dir():
        parser.error("Annif needs tokenizers/punkt_tab in the folder that NLTK_DATA names")

    print(f"Cores: {len(os.sched_getaffinity(0))}. Load before starting: {os.getloadavg()[0]:.1f}.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for part in dict.fromkeys(options.only):
            PARTS[part](bench)


if __name__ == "__main__":
    main()
