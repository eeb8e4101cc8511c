"""From scores to labels, in the same way for every method."""

import numpy as np
import polars as pl

from classifier.labels import Labels
from classifier.method import Model, Scorer
from classifier.predictions import Label, Prediction
from kbindex.index.batch import Batch
from kbindex.index.cutoff import Cutoff
from kbindex.kb.lexicon import Lexicon
from kbindex.text.language import UNDETERMINED


def decide(
    batch: Batch, model: Model, scorer: Scorer, cutoff: Cutoff, labels: Labels
) -> list[tuple[int, Prediction]]:
    """Each document's place and prediction. What the user has said overrules the scores."""
    taxonomy = model.taxonomy
    scores = scorer.score(batch).tocoo()
    pairs = pl.DataFrame({"row": scores.row, "class": scores.col, "score": scores.data})
    ids = batch.keys["id"].to_list()
    settled = [
        (row, taxonomy.columns[class_])
        for row, id_ in enumerate(ids)
        for class_ in (*labels.accepted.get(id_, ()), *labels.rejected.get(id_, ()))
    ]
    open_pairs = pairs.filter(
        ~pl.col("row").is_in([row for row, id_ in enumerate(ids) if id_ in labels.complete])
    ).join(pl.DataFrame(settled, pairs.drop("score").schema, orient="row"), ["row", "class"], "anti")
    kept = cutoff.apply(open_pairs, "row", "class")
    evidence = scorer.explain(batch, kept["row"].to_numpy(), kept["class"].to_numpy())

    found: dict[int, list[Label]] = {}
    for (row, column, score), reasons in zip(kept.iter_rows(), evidence, strict=True):
        class_ = taxonomy.classes[column]
        found.setdefault(row, []).append(Label(class_.id, class_.name(), round(score, 4), reasons))

    has_score = np.bincount(scores.row, minlength=len(batch)) > 0
    has_terms = np.diff(batch.terms.bounds) > 0
    decided = []
    for row, (place, id_, title, problem) in enumerate(batch.keys.iter_rows()):
        given = [
            Label(class_, taxonomy.classes[taxonomy.columns[class_]].name(), 1.0, given=True)
            for class_ in labels.of(id_)
        ]
        chosen = (*given, *found.get(row, ()))[: max(len(given), cutoff.count or len(taxonomy))]
        if chosen:
            reason = None
        elif id_ in labels.complete:
            reason = "given as having no class"
        elif not has_terms[row]:
            reason = problem or "the document has no words to go by"
        elif has_score[row]:
            reason = "no class scores above the cutoff"
        else:
            reason = missing_language(model.lexicon, batch.language) or scorer.reason(batch.language)
        decided.append(
            (place, Prediction(id_, batch.language, chosen, reason, id_ in labels.complete, title))
        )
    return decided


def missing_language(lexicon: Lexicon, language: str) -> str | None:
    """What to say if the knowledge base lacks a language."""
    if language in (*lexicon.languages, UNDETERMINED):
        return None
    return f"the knowledge base lacks the language {language!r}; add it with 'kbclassify kb fetch {language}'"
