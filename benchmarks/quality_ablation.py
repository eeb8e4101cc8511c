"""The default method with one step switched off at a time."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from markdown_table import heading, row
from quality_corpus import Corpora, Corpus

from classifier import Auto, Labels
from classifier.auto import broad, method, narrow, space, spreading, teaching, weighting
from classifier.auto.neighbourhood import smooth
from classifier.auto.sample import Sample, sample_of
from kbindex import concepts
from kbindex.arrays import row_numbers, unit_rows, with_data


def _usual_sample(corpus: Corpus) -> Sample:
    return corpus.sample(corpus.index, Labels(), None)


def _new_sample(corpus: Corpus) -> Sample:
    return sample_of(corpus.index, Labels(), None)


def _monolingual_sample(corpus: Corpus) -> Sample:
    """Without any link between documents of two languages."""
    sample = _usual_sample(corpus)
    graph, languages = sample.graph, sample.anchors.languages.rank("dense").to_numpy()
    kept = with_data(graph, graph.data * (languages[row_numbers(graph)] == languages[graph.indices]))
    return replace(sample, graph=unit_rows(kept, order=1))


def _unspread(*arguments: Any) -> spreading.Spread:
    """Only the classes' walk is cut short: the same constant serves the choice of senses."""
    with patch.object(concepts, "STEPS", 0):
        return spreading.Spread.of(*arguments)


def _untaught(scores: Any, vectors: Any, graph: Any, examples: Any, rounds: int) -> tuple[Any, Any]:
    """Zero rounds would lose the smoothing too, so that is put back."""
    lesson, _ = teaching.Lesson.teach(scores, vectors, graph, examples, 0)
    return lesson, smooth(scores, graph, teaching.FIRST_SHARE, teaching.STEPS) - scores


@dataclass(frozen=True)
class Step:
    name: str
    patches: Sequence[tuple[object, str, object]] = ()
    sample: Callable[[Corpus], Sample] = _usual_sample
    needs_labels: bool = False


PROMINENCE = Step(
    "title and opening weighting", [(weighting, "OPENING", 1e12), (weighting, "TITLE_BONUS", 0)], _new_sample
)
BROAD = (
    Step("sense choice by the corpus", [(spreading, "CORPUS_PRIOR", 1e12)]),
    Step("spreading", [(method, "Spread", SimpleNamespace(of=_unspread))]),
    Step(
        "neighbour smoothing",
        [(teaching, "FIRST_SHARE", 0.0), (teaching, "SHARE", 0.0), (broad, "FIRST_SHARE", 0.0)],
    ),
    Step("cross-language neighbours", sample=_monolingual_sample),
    Step("self-training", [(broad, "Lesson", SimpleNamespace(teach=_untaught))]),
    PROMINENCE,
    Step("spelling features", [(space, "SPELLING_WEIGHT", 0.0)], _new_sample),
    Step(
        "the labels' correction",
        [(broad, "CORRECTION_WEIGHT", 0.0), (broad, "SKILL_WEIGHT", 0.0)],
        needs_labels=True,
    ),
)
NARROW = (
    Step("word matching", [(narrow, "WORD_WEIGHT", 0.0)]),
    Step("neighbours", [(narrow, "NEIGHBOUR_WEIGHT", 0.0)]),
    PROMINENCE,
    Step(
        "the labels' correction",
        [(narrow, "Correction", SimpleNamespace(fit=lambda *_: None))],
        needs_labels=True,
    ),
)


def ablation(corpora: Corpora) -> None:
    heading("Ablation", "Corpus", "Switched off", "No labels", "One draw of 5% (eurlex: 20%)")
    for corpus in corpora("debian", "tib", "sib200", "eurlex"):
        draws = None, "20pct-0" if corpus.has_thesaurus else "05pct-0"
        whole = {draw: corpus.score(Auto(), draw) for draw in draws}
        row(corpus.name, "nothing", *whole.values())
        for step in NARROW if corpus.has_thesaurus else BROAD:
            row(corpus.name, step.name, *_without(step, corpus, whole))


def _without(step: Step, corpus: Corpus, whole: dict[str | None, float]) -> list[str]:
    with ExitStack() as patches:
        for target in step.patches:
            patches.enter_context(patch.object(*target))
        sample = step.sample(corpus)
        scores = {
            draw: corpus.measure(Auto(), draw, sample) for draw in whole if draw or not step.needs_labels
        }
    return [
        f"{scores[each]:.3f} ({scores[each] - whole[each]:+.3f})" if each in scores else "" for each in whole
    ]
