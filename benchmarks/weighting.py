"""What it costs to keep the idf out of document vectors: python benchmarks/weighting.py SHARED"""

import sys
from pathlib import Path

from markdown_table import heading, row

import classifier
import kbindex
from classifier import JointMC, Label, Prediction
from kbindex.arrays import scale_columns, top_entries, unit_rows
from kbindex.index.interface import idf


def predictions(index, model, top_k, both_sides):
    for language, documents in index.status().items():
        for batch in index.batches(language):
            vectors, terms = batch.terms.vectors(), batch.terms.vocabulary
            if both_sides:
                vectors = unit_rows(
                    scale_columns(vectors, idf(index.frequencies(language, terms), documents))
                )
            best = top_entries(vectors @ model.languages[language].queries.over(terms), top_k).tolil()
            for id, columns in zip(batch.keys["id"], best.rows, strict=True):
                labels = (Label(model.taxonomy.classes[column].id, "", 1.0) for column in columns)
                yield Prediction(id, language, tuple(labels))


def main(shared: Path) -> None:
    heading("Weighting", "Corpus, method", "Idf in the query", "Idf on both sides")
    for name in ("debian", "tib", "sib200", "eurlex-five"):
        folder, is_thesaurus = shared / "corpora" / name, name == "eurlex-five"
        taxonomy = classifier.read_taxonomy(
            shared / "taxonomies/eurovoc.ttl.gz" if is_thesaurus else folder / "classes.csv"
        )
        gold = classifier.read_labels(folder / "gold.csv")
        with kbindex.temporary_index() as index:
            index.add(kbindex.read_documents(folder / "documents.jsonl.gz"))
            model = classifier.fit(index, taxonomy, method=JointMC(glosses=False)).model
            results = (
                classifier.evaluate(predictions(index, model, 6 if is_thesaurus else 1, both_sides), gold)
                for both_sides in (False, True)
            )
            row(f"{name}, `names`", *((each.micro if is_thesaurus else each.macro).f1 for each in results))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
