"""Bag-of-synsets and RMGT for scikit-learn.

>>> from sklearn.pipeline import make_pipeline
>>> pipeline = make_pipeline(BagOfSynsets(), RMGTClassifier())
>>> texts = ["The dog barks at the horse.", "Banks lend money.", "Der Hund und das Pferd sind müde."]
>>> pipeline.fit(texts, [0, 1, -1])[-1].transduction_.tolist()
[0, 1, 0]
"""

from collections.abc import Iterable
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils import Tags, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from classifier.neighbours import Vectors, nearest
from classifier.rmgt.bags import SYNSET
from classifier.rmgt.options import NEIGHBOURS, Features, Senses
from classifier.rmgt.representation import Counts, Representation
from classifier.rmgt.solver import Graph, Transduction
from classifier.rmgt.targets import named_shares
from kbindex.arrays import Floats, matrix
from kbindex.corpus.document import Document
from kbindex.index.batch import batch_of, tables
from kbindex.kb.lexicon import load_lexicon
from kbindex.vocabulary import Vocabulary

UNLABELLED = -1


class BagOfSynsets(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Counts the synsets of texts or `Document`s in any language, as `CountVectorizer` counts words.

    `language` is that of the texts, detected for each by default. `senses` is ``degree``, ``pagerank`` or
    ``frequent``. After fitting, `synsets_` holds the id of each column.
    """

    def __init__(self, language: str | None = None, senses: str = "frequent", pos_tags: bool = False) -> None:
        self.language = language
        self.senses = senses
        self.pos_tags = pos_tags

    def fit(self, X: Iterable[str | Document], y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Iterable[str | Document], y: object = None) -> sparse.csr_array:
        counts = self._count(X)
        if not len(counts.features):
            raise ValueError("the knowledge base knows no word of these texts")
        self.synsets_: list[str] = counts.features.strings.str.strip_prefix(SYNSET).to_list()
        return counts.values

    def transform(self, X: Iterable[str | Document]) -> sparse.csr_array:
        """Texts × `synsets_`."""
        check_is_fitted(self)
        return self._count(X).over(Vocabulary.of(SYNSET + id for id in self.synsets_))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array(self.synsets_, object)

    def _count(self, texts: Iterable[str | Document]) -> Counts:
        if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
            raise ValueError("give a list or one column of texts")
        lexicon = load_lexicon()
        batches = (batch_of(table, lexicon) for table in tables(map(self._document, texts)))
        return Representation(Features.synsets, Senses(self.senses), pos_tags=self.pos_tags).count(
            batches, lexicon
        )

    def _document(self, text: object) -> Document:
        if isinstance(text, Document):
            return text
        if not isinstance(text, str):
            raise ValueError(f"{text!r} is not a text; write an empty string for a missing one")
        return Document("", text, language=self.language)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class RMGTClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Robust Multi-class Graph Transduction on the cosine graph of the samples. In `y`, -1 means unlabelled.

    `priors` is ``uniform``, ``labels``, or a share for each of `classes_`. After fitting, `transduction_`
    (samples) holds every sample's class and `label_distributions_` (samples × classes) its scores. A sample
    that no label reaches has the class -1 and equal scores, there and in `predict` and `predict_proba`.
    """

    def __init__(self, n_neighbors: int = NEIGHBOURS, priors: str | ArrayLike = "uniform") -> None:
        self.n_neighbors = n_neighbors
        self.priors = priors

    def fit(self, X: Any, y: ArrayLike) -> Self:
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)
        X, labels = validate_data(self, X, y, accept_sparse="csr")
        # In a list of strings, numpy makes a string of -1 too.
        labelled = (labels != UNLABELLED) & (labels != str(UNLABELLED))
        if not labelled.any():
            raise ValueError("every sample is unlabelled (-1); label at least one")
        check_classification_targets(labels[labelled])
        self.classes_, columns = np.unique(labels[labelled], return_inverse=True)
        targets = matrix(np.flatnonzero(labelled), columns, (len(labels), len(self.classes_)))
        self.X_ = _unit(X)
        graph = Graph.of(nearest(self.X_, self.n_neighbors))
        self.scores_ = Transduction(graph, labelled, targets, self._shares(targets)).scores(
            len(self.classes_)
        )
        self.label_distributions_ = _distributions(self.scores_)
        self.transduction_ = self._best(self.scores_)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of new samples, from their nearest fitted ones."""
        return self._best(self._score(X))

    def predict_proba(self, X: Any) -> Floats:
        return _distributions(self._score(X))

    def _score(self, X: Any) -> sparse.csr_array:
        check_is_fitted(self)
        vectors = _unit(validate_data(self, X, accept_sparse="csr", reset=False))
        if sparse.issparse(vectors) != sparse.issparse(self.X_):
            return (
                nearest(sparse.csr_array(vectors), self.n_neighbors, sparse.csr_array(self.X_)) @ self.scores_
            )
        return nearest(vectors, self.n_neighbors, self.X_) @ self.scores_

    def _best(self, scores: sparse.csr_array) -> NDArray[Any]:
        best: NDArray[Any] = self.classes_[scores.toarray().argmax(axis=1)]
        if (unreached := np.diff(scores.indptr) == 0).any():
            best = best.astype(best.dtype if best.dtype.kind in "if" else object)
            best[unreached] = UNLABELLED
        return best

    def _shares(self, targets: sparse.csr_array) -> Floats:
        if isinstance(self.priors, str):
            return named_shares(self.priors, targets)
        shares = np.asarray(self.priors, np.float64)
        if shares.shape != self.classes_.shape or not (np.isfinite(shares) & (shares > 0)).all():
            raise ValueError(f"priors needs a number above 0 for each of the {len(self.classes_)} classes")
        return shares

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _unit(samples: Any) -> Vectors:
    unit = normalize(samples).astype(np.float32, copy=False)
    return sparse.csr_array(unit) if sparse.issparse(unit) else np.ascontiguousarray(unit)


def _distributions(scores: sparse.csr_array) -> Floats:
    dense = scores.toarray().astype(np.float64)
    dense[~dense.any(axis=1)] = 1
    return np.asarray(normalize(dense, "l1"))
