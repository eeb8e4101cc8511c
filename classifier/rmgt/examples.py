"""Documents whose scores are known, and the evidence that they give for their neighbours' labels."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from classifier.evidence import neighbour_evidence
from classifier.predictions import Evidence
from classifier.rmgt.solver import Transduction
from kbindex.arrays import Ints, locate, matrix, row_numbers, with_data
from kbindex.progress import track

NEIGHBOURS_SHOWN = 3


@dataclass(frozen=True, eq=False)
class Examples:
    vectors: sparse.csr_array
    """Examples × features."""
    scores: sparse.csr_array
    """Examples × classes."""
    sources: sparse.csr_array
    """Like `scores`: the row of `labelled` that each score goes back to."""
    labelled: pl.DataFrame
    """The ``id`` of every labelled document."""

    def take(self, rows: Ints) -> "Examples":
        return Examples(self.vectors[rows], self.scores[rows], self.sources[rows], self.labelled)

    def flow(self, links: sparse.csr_array, classes: Ints) -> sparse.csr_array:
        """Pairs × examples: what each of a document's `links` brings of the pair's class."""
        if not links.nnz:
            return links
        return with_data(links, links.data * self.scores[links.indices, classes[row_numbers(links)]])

    def shared(self, vectors: sparse.csr_array, flow: sparse.csr_array) -> sparse.csr_array:
        """Pairs × features: each pair's own vector times those of the examples, weighted by its flow."""
        pairs = row_numbers(flow)
        overlaps = vectors[pairs] * self.vectors[flow.indices]
        return matrix(pairs, np.arange(flow.nnz), (flow.shape[0], flow.nnz), flow.data) @ overlaps

    def carriers(self, flow: sparse.csr_array, classes: Ints) -> list[tuple[Evidence, ...]]:
        """For each pair, the labelled documents that most of its flow goes back to."""
        if not flow.nnz:
            return [()] * len(classes)
        pairs = row_numbers(flow)
        sources = self.sources[flow.indices, classes[pairs]]
        totals = matrix(pairs, sources, (len(classes), len(self.labelled)), flow.data)
        return neighbour_evidence(totals, self.labelled["id"], NEIGHBOURS_SHOWN)


def trace_sources(transduction: Transduction, scores: sparse.csr_array) -> sparse.csr_array:
    """For each score, the labelled document of its class with the strongest path to the scored one.

    A path's strength is the product of its edges. As in the solution, none runs through a labelled document.
    """
    graph, labelled = transduction.graph.edges, transduction.labelled
    edges = graph.tocoo()
    open_ = ~labelled[edges.col]
    costs = -np.log(edges.data[open_].clip(max=1 - 1e-9))  # an edge of no cost would count as none
    lengths = sparse.csr_array((costs, (edges.row[open_], edges.col[open_])), graph.shape)
    by_class, seeds = scores.tocsc(), transduction.targets.tocsc()
    sources = np.zeros(scores.nnz, np.int64)
    for column in track(np.flatnonzero(np.diff(by_class.indptr)), "Tracing labels", "classes"):
        starts = seeds.indices[seeds.indptr[column] : seeds.indptr[column + 1]]
        found = dijkstra(lengths, indices=starts, min_only=True, return_predecessors=True)[2]
        entries = slice(by_class.indptr[column], by_class.indptr[column + 1])
        sources[entries] = found[by_class.indices[entries]]
    rows = locate(np.flatnonzero(labelled), sources).astype(np.int32)
    return sparse.csc_array((rows, by_class.indices, by_class.indptr), scores.shape).tocsr()
