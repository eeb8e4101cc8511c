"""Score RMGT's settings over three corpora, each changed alone from the defaults or from bag-of-synsets.

python benchmarks/rmgt_settings.py SHARED

A figure is the macro-F1 of the top label, averaged over the fixed draws of 1%, 5% and 20% of the labels.
"""

import sys
from pathlib import Path

import numpy as np

from classifier import RMGT, read_labels, read_taxonomy
from classifier.experiment.curves import macro_scores
from classifier.neighbours import nearest
from classifier.rmgt.representation import Space
from classifier.rmgt.solver import Graph, Transduction
from classifier.rmgt.targets import class_shares, label_matrix
from kbindex import read_documents, temporary_index

CORPORA = ("debian", "tib", "sib200")
SETTINGS = {
    "defaults": RMGT(),
    "counts": RMGT(weighting="counts"),
    "priors from labels": RMGT(priors="labels"),
    "5 neighbours": RMGT(neighbours=5),
    "20 neighbours": RMGT(neighbours=20),
    "words": RMGT("words"),
    "lsi": RMGT("lsi"),
    "synsets": RMGT("synsets"),
    "synsets, pagerank": RMGT("synsets", "pagerank"),
    "synsets, degree": RMGT("synsets", "degree"),
    "synsets, counts": RMGT("synsets", weighting="counts"),
    "synsets, degree, counts": RMGT("synsets", "degree", "counts"),
}


def scores(folder: Path) -> dict[str, float]:
    taxonomy, found = read_taxonomy(folder / "classes.csv"), {}
    with temporary_index() as index:
        index.add(read_documents(folder / "documents.jsonl.gz"))
        ids = index.ids()["id"]
        files = [folder / "gold.csv", *sorted(folder.glob("labelled/*.csv"))]
        (_, gold), *draws = (label_matrix(read_labels(file, taxonomy), ids, taxonomy) for file in files)
        for name, method in SETTINGS.items():
            counts = method.count_index(index)
            space = Space.fit(method, counts, ids)
            graph = Graph.of(nearest(space.project(space.weigh(counts.values)), method.neighbours))
            f1 = []
            for labelled, targets in draws:
                shares = class_shares(method.priors, targets, taxonomy)
                best = Transduction(graph, labelled, targets, shares).scores(1).sign()
                f1.append(macro_scores(gold[~labelled], best[~labelled])[2])
            found[name] = np.mean(f1)
    return found


if __name__ == "__main__":
    columns = [scores(Path(sys.argv[1], "corpora", corpus)) for corpus in CORPORA]
    print(f"{'':24}", *(f"{heading:>7}" for heading in (*CORPORA, "mean")))
    for name in SETTINGS:
        row = [column[name] for column in columns]
        print(f"{name:24}", *(f"{figure:7.3f}" for figure in (*row, np.mean(row))))
