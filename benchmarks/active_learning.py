"""A simulated reviewer: python benchmarks/active_learning.py SHARED_FOLDER [CORPUS...]

Half of a corpus is never labelled, and is what gets scored: a queue that takes the hard documents must not
gain by leaving easy ones behind. From the other half, a reviewer who knows the gold labels confirms the head
of the queue and classifies again, four times. Random draws from the same half are the baseline.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import classifier
from classifier import Decision, Labels, Outcome, Review
from kbindex import Index, read_documents, temporary_index

SHARE = 0.05
ROUNDS = 4
"""Each labels a sixth of `SHARE`, so the third ends at half of it and the fourth at two thirds."""
SPLITS = 6
DRAWS = 3


def simulate(index: Index, corpus: Path, seed: int, store: Path) -> list[float]:
    """Macro-F1 with random labels, with none, and after each round."""
    taxonomy = classifier.read_taxonomy(corpus / "classes.csv")
    gold = classifier.read_labels(corpus / "gold.csv").complete
    ids, random = index.ids(), np.random.default_rng(seed)
    pool, scored = (half.tolist() for half in np.array_split(random.permutation(ids["id"].to_list()), 2))
    budget, right = round(SHARE * len(ids)), Labels({id: gold[id] for id in scored})

    def score(outcome: Outcome) -> float:
        first = outcome.pairs.unique("place", keep="first").join(ids, "place")
        predictions = (
            classifier.Prediction(id, language, (classifier.Label(taxonomy.classes[column].id, "", 1.0),))
            for id, language, column in first.select("id", "language", "class").iter_rows()
        )
        return classifier.evaluate(predictions, right).macro.f1

    def at_random() -> float:
        labels = Labels({id: gold[id] for id in random.choice(pool, budget, replace=False).tolist()})
        return score(Review(index, taxonomy, store, labels, top_k=1).outcome)

    baseline = float(np.mean([at_random() for _ in range(DRAWS)]))
    review = Review(index, taxonomy, store, top_k=1)
    scores = [baseline, score(review.outcome)]
    for _ in range(ROUNDS):
        queue = review.queue()
        for id in queue.filter(queue.is_in(pool)).head(budget // 6):
            review.decide(*(Decision(id, "accept", label) for label in gold[id]), Decision(id, "complete"))
        review.classify_again()
        scores.append(score(review.outcome))
    return scores


def main(shared: Path, names: list[str]) -> None:
    print("corpus    5% random   none    1/6    1/3    1/2    2/3")
    for name in names:
        corpus = shared / "corpora" / name
        with temporary_index() as index, tempfile.TemporaryDirectory() as folder:
            index.add(read_documents(corpus / "documents.jsonl.gz"))
            runs = [simulate(index, corpus, seed, Path(folder, str(seed))) for seed in range(SPLITS)]
        print(f"{name:<12}" + "".join(f"{mean:7.3f}" for mean in np.mean(runs, axis=0)), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["debian", "tib"])
