"""Measure the recall of the approximate neighbour search against the exact one.

python benchmarks/rmgt_recall.py SHARED [ROWS]

The rows are the abstracts of tib-multilabel, and then ROWS passages (default 200,000) cut from eurlex.
Recall is the share of the 10 true neighbours of 1,000 random rows that are found; one as near counts too.
"""

import sys
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from classifier import RMGT
from classifier.neighbours import nearest
from classifier.rmgt.representation import Space
from kbindex import Document, read_documents, temporary_index

K = 10
ASKED = 1000
PASSAGE_WORDS = 20


def passages(documents: Iterable[Document]) -> Iterator[Document]:
    for document in documents:
        words = document.text.split()
        for start in range(0, len(words), PASSAGE_WORDS):
            text = " ".join(words[start : start + PASSAGE_WORDS])
            yield Document(f"{document.id}-{start}", text, language=document.language)


def measure(name: str, documents: Iterable[Document]) -> None:
    with temporary_index() as index:
        index.add(documents)
        ids, counts = index.ids()["id"], RMGT().count_index(index)
    space = Space.fit(RMGT("lsi"), counts, ids)
    weighted = space.weigh(counts.values)
    asked = np.random.default_rng(0).permutation(len(ids))[:ASKED]
    for kind, vectors in {"sparse": weighted, "dense": space.project(weighted)}.items():
        wall, cpu = time.perf_counter(), time.process_time()
        found = nearest(vectors, K, exact=False)[asked]
        took = f"{time.perf_counter() - wall:.0f} s, {time.process_time() - cpu:.0f} s of CPU"
        truth = nearest(vectors[asked], K + 1, vectors, exact=True)
        hits = wanted = 0
        for row in range(ASKED):
            best = np.sort(truth[[row]].data)[:-1]  # the last is the row itself
            wanted += len(best)
            hits += min(len(best), (found[[row]].data >= best.min(initial=1) - 1e-5).sum())
        print(f"{name}, {len(ids):,} {kind} rows: recall {hits / wanted:.3f} ({took})", flush=True)


if __name__ == "__main__":
    corpora, rows = Path(sys.argv[1], "corpora"), int(sys.argv[2]) if sys.argv[2:] else 200_000
    measure("abstracts", read_documents(corpora / "tib-multilabel" / "documents.jsonl.gz"))
    measure("passages", islice(passages(read_documents(corpora / "eurlex" / "documents.jsonl.gz")), rows))
