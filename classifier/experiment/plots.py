"""The paper's three figures. Users' names are drawn as they are, never read as mathematics."""

from itertools import cycle

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from classifier.experiment.description import largest_classes
from classifier.experiment.running import Experiment

GROUPS_DRAWN = 10
"""Coverage is drawn for the largest languages and classes only, as more lines cannot be told apart."""
BINS = 20
LONGEST_NAME = 28
MARKERS = "osD^v<>PX*"


def plot_curves(experiment: Experiment) -> Figure:
    samples = experiment.curves.partition_by("sample")
    figure = Figure((5 * len(samples) + 1.8, 4.4), layout="constrained")
    panels = figure.subplots(1, len(samples), sharey=True, squeeze=False)[0]
    for axes, table in zip(panels, samples, strict=True):
        for curve, marker in zip(table.partition_by("representation"), cycle(MARKERS)):
            name = _plain(curve["representation"][0])
            axes.plot(curve["percent"], curve["f1"], marker=marker, markersize=4, label=name)
        title = f"{table['sample'][0].capitalize()}: {table['documents'][0]:,} documents"
        axes.set(title=title, xlabel="Labelled documents (%)")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("Macro F-measure")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")
    return figure


def plot_coverage(experiment: Experiment) -> Figure:
    figure = Figure((11, 4.4), layout="constrained")
    edges = np.linspace(0, 1, BINS + 1)
    for axes, column in zip(figure.subplots(1, 2), ("language", "class"), strict=True):
        table = experiment.coverage.unique(["id", column]).select(pl.col(column).alias("class"), "coverage")
        groups = largest_classes(table, GROUPS_DRAWN).sort("class").partition_by("class")
        for group in groups:
            density = np.histogram(group["coverage"], edges, density=True)[0]
            axes.plot((edges[1:] + edges[:-1]) / 2, density)
        total = table["class"].n_unique()
        title = f"By {column}" + f" (the largest {len(groups)} of {total:,})" * (total > len(groups))
        axes.set(
            title=title, xlabel="Share of a document's words with a synset", ylabel="Density", xlim=(0, 1)
        )
        if groups:
            axes.legend(axes.lines, [_plain(group["class"][0]) for group in groups], fontsize="small")
    return figure


def plot_similarity(experiment: Experiment) -> Figure:
    groups = experiment.similarity.select("language", "class").unique(maintain_order=True)
    size = len(groups)
    values = experiment.similarity["similarity"].to_numpy().reshape(size, size)
    side = float(np.clip(0.13 * size + 3, 6, 24))
    figure = Figure((side + 1, side), layout="constrained")
    axes = figure.subplots()
    # A few tiny groups of near copies would otherwise take up the whole scale.
    top = np.nanpercentile(np.append(values, 0), 99.5) or 1
    image = axes.imshow(values, "viridis", vmin=0, vmax=top, interpolation="nearest")
    names = [f"{_plain(name)} · {_plain(language)}" for language, name in groups.iter_rows()]
    axes.set_xticks(range(size), names, rotation=90, fontsize=7)
    axes.set_yticks(range(size), names, fontsize=7)
    for edge in np.cumsum(groups["language"].rle().struct.field("len").to_numpy())[:-1] - 0.5:
        axes.axhline(edge, color="white", linewidth=1)
        axes.axvline(edge, color="white", linewidth=1)
    axes.set_title("Bag-of-synsets similarity by class and language")
    figure.colorbar(image, label="Mean cosine between documents", shrink=0.6, extend="max")
    return figure


def _plain(name: str) -> str:
    short = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
    return short.replace("$", r"\$")
