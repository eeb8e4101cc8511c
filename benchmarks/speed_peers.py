"""Our whole process against each peer's rate on a sample, the peer's loading left out."""

import os
import time
from pathlib import Path

from kb_measure import Cost, measure
from markdown_table import row
from speed_bench import Bench, report, table

from classifier import read_labels, read_taxonomy
from kbindex import Document, read_documents

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODED_DOCUMENTS = 300
ANNIF_ACTS = 192
"""Six of Annif's batches, so that two jobs both have work."""
PROJECT = """[acts]
name=acts
language=en
backend=tfidf
analyzer=simple
vocab=eurovoc
"""


def peers(bench: Bench) -> None:
    table("Beside the peers, no labels", "Rate")
    _annif(bench)
    _minilm(bench)


def _annif(bench: Bench) -> None:
    acts = list(read_documents(bench.documents("eurlex")))
    ours = _ours(bench, "eurlex", _words(acts), "words")
    if not bench.options.peers:
        row("Annif", "", "", "", "not run: give --peers")
        return
    folder = bench.scratch / "annif"
    english = [each for each in acts if each.language == "en"]
    gold = read_labels(bench.folder("eurlex") / "gold.csv").complete
    given = read_labels(bench.folder("eurlex") / "labelled/20pct-0.csv").complete
    sample = _spaced([each for each in english if each.id not in given], ANNIF_ACTS)

    def written(name: str, documents: list[Document]) -> Path:
        (folder / name).mkdir(parents=True)
        for number, each in enumerate(documents):
            (folder / name / f"{number}.txt").write_text(_text(each), "utf-8")
            (folder / name / f"{number}.tsv").write_text("".join(f"<{id}>\t\n" for id in gold[each.id]))
        return folder / name

    def annif(*arguments: str | Path) -> Cost:
        settings = {"ANNIF_PROJECTS": str(folder / "projects.cfg"), "ANNIF_DATADIR": str(folder / "data")}
        return measure(bench.options.peers / "bin/annif", *arguments, **settings)

    training = written("training", [each for each in english if each.id in given])
    (folder / "projects.cfg").write_text(PROJECT)
    _write_vocabulary(bench, folder / "eurovoc.tsv")
    annif("load-vocab", "--language", "en", "eurovoc", folder / "eurovoc.tsv")
    annif("train", "acts", training)
    nothing, some = written("nothing", [Document(sample[0].id, "bank")]), written("sample", sample)
    for jobs in sorted({1, len(os.sched_getaffinity(0))}):
        evaluation = "eval", "--jobs", str(jobs), "--metric", "Precision@1", "acts"
        loading, whole = annif(*evaluation, nothing), annif(*evaluation, some)
        rate = _words(sample) / (whole.seconds - loading.seconds)
        report(f"Annif tf-idf, `--jobs {jobs}`, loading alone", loading)
        report(f"The same on {len(sample)} English acts", whole, _rate(rate, "words", ours))


def _write_vocabulary(bench: Bench, path: Path) -> None:
    classes = read_taxonomy(bench.classes("eurlex")).classes
    path.write_text("".join(f"<{each.id}>\t{each.name('en')}\n" for each in classes), "utf-8")


def _minilm(bench: Bench) -> None:
    documents = list(read_documents(bench.documents("tib-multilabel")))
    ours = _ours(bench, "tib-multilabel", len(documents), "documents")
    from sentence_transformers import SentenceTransformer  # an extra that only this part needs

    model, texts = SentenceTransformer(MINILM), list(map(_text, _spaced(documents, ENCODED_DOCUMENTS)))
    model.encode(texts[:2])  # the first call sets up threads, which is loading too
    start = time.perf_counter()
    model.encode(texts)
    seconds = time.perf_counter() - start
    rate = _rate(len(texts) / seconds, "documents", ours)
    row(f"MiniLM on {len(texts)} of them, once loaded", f"{seconds:.2f}", "", "", rate)


def _ours(bench: Bench, corpus: str, amount: int, unit: str) -> float | None:
    name, files = f"`classify` {corpus}", ("--classes", bench.classes(corpus), "--output", bench.output)
    if not (cost := bench.run(name, "classify", bench.documents(corpus), *files)):
        return None
    report(name, cost, _rate(amount / cost.seconds, unit))
    return amount / cost.seconds


def _rate(rate: float, unit: str, ours: float | None = None) -> str:
    return f"{rate:,.0f} {unit}/s" + (f"; we are {ours / rate:.1f}× as fast" if ours else "")


def _spaced(documents: list[Document], count: int) -> list[Document]:
    count = min(count, len(documents))
    return [documents[number * len(documents) // count] for number in range(count)]


def _text(document: Document) -> str:
    return f"{document.title}\n{document.text}"


def _words(documents: list[Document]) -> int:
    return sum(len(_text(each).split()) for each in documents)
