"""A saved classifier on documents that it has not seen: python benchmarks/unseen_documents.py SHARED_FOLDER

A fifth of each corpus is held out. It is scored as part of a run over the whole corpus, and by a classifier
that was fitted on the rest, saved and loaded. Further arguments name corpora.
"""

import sys
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path

import classifier
from classifier import Labels, Prediction
from kbindex import read_documents, temporary_index

HELD_OUT = 5
CORPORA = {"debian": "05pct-0", "tib": "05pct-0", "sib200": "05pct-0", "eurlex": "20pct-0"}


def compare(shared: Path, name: str, scratch: Path) -> None:
    folder, is_thesaurus = shared / "corpora" / name, name == "eurlex"
    classes = shared / "taxonomies/eurovoc.ttl.gz" if is_thesaurus else folder / "classes.csv"
    taxonomy, top_k = classifier.read_taxonomy(classes), 6 if is_thesaurus else 1
    documents = list(read_documents(folder / "documents.jsonl.gz"))

    def is_new(id: str) -> bool:
        work = id.rpartition("-")[0] if is_thesaurus else id  # translations stay on one side
        return zlib.crc32(work.encode()) % HELD_OUT == 0

    def part(path: Path, new: bool) -> Labels:
        labels = classifier.read_labels(path, taxonomy).complete
        return Labels({id: classes for id, classes in labels.items() if is_new(id) == new})

    gold, few = part(folder / "gold.csv", True), part(folder / "labelled" / f"{CORPORA[name]}.csv", False)

    def score(predictions: Iterable[Prediction]) -> float:
        result = classifier.evaluate(predictions, gold)
        return (result.micro if is_thesaurus else result.macro).f1

    with temporary_index() as whole, temporary_index() as old:
        whole.add(documents)
        old.add(each for each in documents if not is_new(each.id))
        for labels in (None, few):
            full = score(classifier.predict_indexed(classifier.fit(whole, taxonomy, labels), top_k=top_k))
            classifier.save_model(classifier.fit(old, taxonomy, labels).model, scratch)
            new = (each for each in documents if is_new(each.id))
            saved = score(classifier.predict(classifier.load_model(scratch), new, top_k=top_k))
            print(
                f"{name:<8} {len(labels.complete) if labels else 0:>4} labels: full run {full:.3f}, "
                f"saved {saved:.3f} ({saved - full:+.3f}), {scratch.stat().st_size / 1e6:.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for corpus in sys.argv[2:] or CORPORA:
            compare(Path(sys.argv[1]), corpus, Path(temporary, "model"))
