"""Time the neighbour graph and RMGT beside scikit-learn's LabelSpreading, on the same vectors and labels.

python benchmarks/rmgt_speed.py SHARED    where SHARED/corpora/tib-multilabel holds 20,979 documents

LabelSpreading takes one label a document, so both get the first. Run it on a quiet machine.
"""

import sys
import time
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score
from sklearn.semi_supervised import LabelSpreading

from classifier import RMGT, RMGTClassifier, read_labels
from classifier.rmgt.representation import Space
from kbindex import read_documents, temporary_index

RUNS = 3
LABELLED = 0.05


def main(folder: Path) -> None:
    with temporary_index() as index:
        index.add(read_documents(folder / "documents.jsonl.gz"))
        ids, counts = index.ids()["id"], RMGT().count_index(index)
    vectors = Space.fit(RMGT(), counts, ids).weigh(counts.values)
    gold = read_labels(folder / "gold.csv").complete
    truth = np.unique([gold[id][0] for id in ids], return_inverse=True)[1]
    hidden = np.random.default_rng(0).random(len(truth)) > LABELLED
    print(f"{vectors.shape[0]:,} documents, {vectors.shape[1]:,} features; the best of {RUNS} runs")

    learners = {
        "RMGT": RMGTClassifier(10),
        "LabelSpreading": LabelSpreading("knn", n_neighbors=10, n_jobs=-1),
    }
    times = {name: [] for name in learners}
    for _ in range(RUNS):
        for name, learner in learners.items():
            wall, cpu = time.perf_counter(), time.process_time()
            learner.fit(vectors, np.where(hidden, -1, truth))
            times[name].append((time.perf_counter() - wall, time.process_time() - cpu))
    for name, learner in learners.items():
        wall, cpu = min(times[name])
        f1 = f1_score(truth[hidden], learner.transduction_[hidden], labels=np.unique(truth), average="macro")
        print(f"{name:15} {wall:6.2f} s  {cpu:6.2f} s of CPU  macro-F1 {f1:.3f}")
    print(f"{min(times['LabelSpreading'])[0] / min(times['RMGT'])[0]:.1f} times as fast")


if __name__ == "__main__":
    main(Path(sys.argv[1], "corpora", "tib-multilabel"))
