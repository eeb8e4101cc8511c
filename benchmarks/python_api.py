"""Time calls within one process: python benchmarks/python_api.py SHARED_FOLDER"""

import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import classifier
from classifier import Label, Prediction, evaluate, read_labels, read_taxonomy
from kbindex import read_documents, temporary_index

EXAMPLES = Path(__file__).parents[1] / "examples"


@contextmanager
def timed(step: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{step:<45} {time.perf_counter() - wall:6.2f} s  {time.process_time() - cpu:6.2f} s CPU")


def reading(shared: Path) -> None:
    acts, abstracts = shared / "corpora/eurlex", shared / "corpora/tib-multilabel/documents.jsonl.gz"
    with timed("eurlex, gzipped JSON Lines"):
        sum(1 for _ in read_documents(acts / "documents.jsonl.gz"))
    with tempfile.TemporaryDirectory() as folder:
        for number, document in enumerate(islice(read_documents(abstracts), 20_000)):
            Path(folder, f"{number}.txt").write_text(document.text, "utf-8")
        with timed("20,000 abstracts, a text file each"):
            sum(1 for _ in read_documents(folder))
    with timed("EuroVoc, gzipped Turtle"):
        taxonomy = read_taxonomy(shared / "taxonomies/eurovoc.ttl.gz")
    gold, draw = read_labels(acts / "gold.csv"), random.Random(0).sample
    predictions = [
        Prediction(id, "en", tuple(Label(class_.id, "", 1.0) for class_ in draw(taxonomy.classes, 6)))
        for id in gold.complete
    ]
    with timed("evaluating six random labels on each act"):
        evaluate(predictions, gold, taxonomy=taxonomy)


def classifying(shared: Path) -> None:
    examples = list(read_documents(EXAMPLES / "documents.jsonl")), read_taxonomy(EXAMPLES / "classes.csv")
    classifier.classify(*examples)  # loads the libraries and the knowledge base
    with timed("classify: the example, once loaded"):
        classifier.classify(*examples)
    corpus = shared / "corpora/tib-multilabel"
    documents = list(read_documents(corpus / "documents.jsonl.gz"))
    with temporary_index() as index:
        with timed(f"Index.add: {len(documents):,} abstracts"):
            index.add(documents)
        with timed("fit"):
            fitted = classifier.fit(index, read_taxonomy(corpus / "classes.csv"))
        with timed("predict_indexed"):
            list(classifier.predict_indexed(fitted))
        with timed("predict: 1,000 abstracts"):
            classifier.predict(fitted.model, documents[:1000])
        classifier.prepare_search(index)
        with timed("query"):
            classifier.query(index, "renewable energy")


if __name__ == "__main__":
    reading(Path(sys.argv[1]))
    classifying(Path(sys.argv[1]))
