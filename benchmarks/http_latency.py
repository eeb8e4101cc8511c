"""How long the server takes: python benchmarks/http_latency.py SHARED_FOLDER [--page]

Times single abstracts through ``suggest``. With ``--page``, times each request of the review page instead,
over EuroVoc's 7,382 classes and 100,000 documents, which are the library abstracts repeated.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from kbindex import open_index, read_documents
from tests.serving import serving

REQUESTS = 500
CLIENTS = 16
LARGE = 100_000


def timed(step: str, ask: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    answers, times = [], []
    for item in items:
        start = time.perf_counter()
        answers.append(ask(item).raise_for_status().json())
        times.append(1000 * (time.perf_counter() - start))
    print(f"{step:<28} median {np.median(times):7.1f} ms, p95 {np.percentile(times, 95):7.1f} ms", flush=True)
    return answers


def suggest(shared: Path, scratch: Path) -> None:
    corpus = shared / "corpora/tib"
    known = {each.id for each in read_documents(corpus / "documents.jsonl.gz")}
    others = read_documents(shared / "corpora/tib-multilabel/documents.jsonl.gz")
    texts = list(
        islice((f"{each.title}\n\n{each.text}" for each in others if each.id not in known), REQUESTS)
    )
    options = "--classes", corpus / "classes.csv", "--decisions", scratch / "decisions"
    with serving(corpus / "documents.jsonl.gz", *options) as site:

        def ask(text: str) -> Any:
            return site.post("/v1/projects/default/suggest", data={"text": text})

        alone = timed("one abstract", ask, texts)
        start = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as clients:
            together = [answer.json() for answer in clients.map(ask, texts)]
        rate = len(texts) / (time.perf_counter() - start)
        print(f"{CLIENTS} clients: {rate:.0f} abstracts/s, the same answers: {together == alone}")


def page(shared: Path, scratch: Path) -> None:
    abstracts = cycle(read_documents(shared / "corpora/tib-multilabel/documents.jsonl.gz"))
    numbered = (replace(each, id=str(number)) for number, each in enumerate(islice(abstracts, LARGE)))
    open_index(scratch / "index", create=True).add(numbered)
    options = "--classes", shared / "taxonomies/eurovoc.ttl.gz", "--decisions", scratch / "decisions"
    start = time.perf_counter()
    with serving("--index", scratch / "index", *options) as site:
        print(f"ready after {time.perf_counter() - start:.0f} s")

        def get(step: str, path: str, name: str, values: Iterable[object]) -> list[Any]:
            return timed(step, lambda value: site.get(f"/api/{path}", params={name: value}), values)

        pages = get("overview", "classes", "offset", range(0, 1000, 50))
        classes = [each["id"] for each in pages[0]["classes"][:20]]
        get("finding a class", "classes", "words", ["e", "en", "ener", "energy", "energy pol"])
        get("a class", "class", "id", classes)
        get("its documents", "documents", "label", classes)
        ids = [each["id"] for each in get("the queue", "queue", "offset", range(20))]
        get("a document", "document", "id", ids)
        decisions = [
            {"decisions": [{"document": id, "verdict": "accept", "label": classes[0]}]} for id in ids
        ]
        timed("a decision", lambda body: site.post("/api/decisions", json=body), decisions)
        get("topic search", "search", "topic", ["renewable energy", "Brücke", "droit", "bank", "chimica"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (page if "--page" in sys.argv else suggest)(Path(sys.argv[1]), Path(folder))
