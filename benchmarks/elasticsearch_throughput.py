"""Index and classify corpora on a three-shard OpenSearch, and compare the results with the embedded index.

python benchmarks/elasticsearch_throughput.py SHARED [CORPUS...]

It starts its own server from the install of .ci/opensearch, prints the table of docs/elasticsearch.md, and
fails if scores differ by over 1% or top labels agree for under 99% of documents.
"""

import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import classifier
import kbindex

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.opensearch import MISSING, OpenSearch

CORPORA = ("eurlex", "debian")
"""The long one first: a server that has just started is several times slower."""


class Meter:
    """Wall time of each step, and on stderr the CPU time of client and server."""

    def __init__(self, server):
        self.server, self.seconds = server, Counter()

    def _clocks(self):
        (node,) = self.server.call("GET", "/_nodes/stats/process")["nodes"].values()
        return time.perf_counter(), time.process_time(), node["process"]["cpu"]["total_in_millis"] / 1000

    @contextmanager
    def __call__(self, step):
        before = self._clocks()
        yield
        wall, client, server = (end - start for start, end in zip(before, self._clocks(), strict=True))
        self.seconds[step] += wall
        print(
            f"  {step}: {wall:.1f} s; CPU {client:.1f} s here, {server:.1f} s on the server", file=sys.stderr
        )


def measure(server, shared, corpus):
    folder = shared / "corpora" / corpus
    classes = folder / "classes.csv"
    taxonomy = classifier.read_taxonomy(classes if classes.exists() else shared / "taxonomies/eurovoc.ttl.gz")
    documents = list(kbindex.read_documents(folder / "documents.jsonl.gz"))
    method, meter, counts = classifier.JointMC(), Meter(server), Counter()
    with kbindex.temporary_index() as embedded:  # also warms the client's caches
        embedded.add(documents)
        reference = classifier.fit(embedded, taxonomy, method=method)
        expected = list(classifier.predict_indexed(reference))

    index = kbindex.open_index(f"{server.url}/{corpus}", create=True)
    search = index.search

    def counted_search(queries, cutoff):
        with meter("search"):
            hits = search(queries, cutoff)
        counts.update(queries=queries.weights.shape[0], hits=len(hits))
        return hits

    index.search = counted_search
    with meter("add"):
        index.add(documents)
    with meter("classify"):
        fitted = classifier.fit(index, taxonomy, method=method)
        found = list(classifier.predict_indexed(fitted))
    with meter("publish"):
        run = classifier.Results(f"{server.url}/results").publish(found, "jointmc")
    server.call("POST", f"/{corpus}/_flush")
    stored = server.call("GET", f"/{corpus}/_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"]

    same = sum(top(ours) == top(theirs) for ours, theirs in zip(expected, found, strict=True)) / len(found)
    difference = largest_difference(reference.indexed, fitted.indexed)
    words, seconds = (
        sum(len(each.text.split()) + len(each.title.split()) for each in documents),
        meter.seconds,
    )
    column = {
        "Documents": f"{len(found):,}",
        "Classes": f"{len(taxonomy):,}",
        "Indexing, documents/s": f"{len(documents) / seconds['add']:,.0f}",
        "Indexing, words/s": f"{words / seconds['add']:,.0f}",
        "Class queries/s": f"{counts['queries'] / seconds['search']:,.0f}",
        "Hits kept/s": f"{counts['hits'] / seconds['search']:,.0f}",
        "Classifying the index, s": f"{seconds['classify']:,.1f}",
        "Publishing, rows/s": f"{run.rows / seconds['publish']:,.0f}",
        "Stored per document, kB": f"{stored / len(documents) / 1000:,.1f}",
        "Same top label as embedded": f"{same:.2%}",
        "Largest difference in score": f"{difference:.2%}",
    }
    return column, same >= 0.99 and difference <= 0.01


def top(prediction):
    return prediction.id, [label.id for label in prediction.labels[:1]]


def largest_difference(ours, theirs):
    """Relative, over the pairs of a document and a class that both indexes kept."""
    _, own_rows, their_rows = np.intersect1d(ours.places, theirs.places, return_indices=True)
    ratios = theirs.scores[their_rows] * ours.scores[own_rows].power(-1)
    return np.abs(ratios.data - 1).max()


def main(shared, corpora):
    columns, agree = {}, True
    with tempfile.TemporaryDirectory() as home, OpenSearch(heap="1g") as server:
        os.environ["KBCLASSIFY_HOME"] = home
        for corpus in corpora:
            print(corpus, file=sys.stderr)
            columns[corpus], agrees = measure(server, shared, corpus)
            agree &= agrees
    print("| |", " | ".join(columns), "|\n| --- |" + " ---: |" * len(columns))
    for row in columns[corpora[0]]:
        print("|", row, "|", " | ".join(column[row] for column in columns.values()), "|")
    return None if agree else "the two indexes disagree"


if __name__ == "__main__":
    sys.exit(__doc__ if len(sys.argv) < 2 else MISSING or main(Path(sys.argv[1]), sys.argv[2:] or CORPORA))
