"""An experiment as a folder of tables and plots."""

import logging
from importlib.util import find_spec
from pathlib import Path

import polars as pl

from classifier.experiment.running import Experiment
from classifier.output import check_not_input
from kbindex.corpus.tables import as_cell
from kbindex.errors import UserError
from kbindex.storage import replacing

logger = logging.getLogger(__name__)

TABLES = ("curves", "best", "coverage-by-language", "coverage-by-class", "similarity")


def check_folder(folder: Path, *inputs: Path | str | None) -> None:
    """Refuse, before the work starts, what `write_experiment` could not write or should not replace."""
    if not next(path for path in (folder, *folder.absolute().parents) if path.exists()).is_dir():
        raise UserError(f"{folder}: a file is in the way; give --output a folder")
    for name in TABLES:
        check_not_input(folder / f"{name}.csv", *inputs)


def write_experiment(experiment: Experiment, folder: Path | str) -> None:
    """Write the tables as CSV and, if matplotlib is installed, the plots as PNG."""
    coverage = map(experiment.coverage_by, ("language", "class"))
    tables = experiment.curves, experiment.best(), *coverage, experiment.similarity
    for name, table in zip(TABLES, tables, strict=True):
        with replacing(Path(folder, f"{name}.csv")) as draft:
            cells = table.with_columns(pl.col(pl.String).map_elements(as_cell, pl.String))
            cells.write_csv(draft, include_bom=True, float_precision=4)
    if not find_spec("matplotlib"):
        logger.warning("wrote no plots; for those, run: pip install 'kbclassify[plots]'")
        return
    from classifier.experiment.plots import plot_coverage, plot_curves, plot_similarity

    for name, plot in {
        "curves": plot_curves,
        "coverage": plot_coverage,
        "similarity": plot_similarity,
    }.items():
        with replacing(Path(folder, f"{name}.png")) as draft:
            plot(experiment).savefig(draft, dpi=130)
