"""``kbclassify experiment``: how many labels a corpus needs, and which representation suits it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import classifier
import kbindex
from classifier.cli import inputs, methods, rmgt
from classifier.cli.index import OptionalLocation
from classifier.cli.tables import print_table
from classifier.rmgt.options import DRAWS, PERCENTS, Features, Sample


def experiment(
    gold: Annotated[Path, Option(help="The right labels: id,label rows, or documents with labels inside.")],
    documents: Annotated[list[Path] | None, Argument(help=inputs.DOCUMENTS_HELP)] = None,
    location: OptionalLocation = None,
    classes: Annotated[Path | None, Option(help="The classes.  [default: those of --gold]")] = None,
    output: Annotated[Path | None, Option(help="A folder for every table, and the plots.")] = None,
    features: Annotated[
        list[Features] | None, Option(help="What to compare; repeat for each.  [default: all]")
    ] = None,
    anchor: Annotated[
        list[str] | None,
        Option(metavar="CODE", help="Translate into this; repeat for each.  [default: 3 largest languages]"),
    ] = None,
    percent: Annotated[
        list[float] | None, Option(help="Label this many in 100; repeat for each.  [default: 1 to 20]")
    ] = None,
    draws: Annotated[int, Option(min=1, help="Random choices of labels to average over.")] = DRAWS,
    sample: Annotated[
        list[Sample] | None, Option(help="The mix of languages; repeat for each.  [default: all but whole]")
    ] = None,
    senses: rmgt.Senses = None,
    pos_tags: rmgt.PosTags = False,
    weighting: rmgt.Weighting = None,
    translations: rmgt.Translations = None,
    neighbours: rmgt.Neighbours = None,
    priors: rmgt.Priors = None,
    id_column: inputs.IdColumn = None,
    title_column: inputs.TitleColumn = None,
    text_column: inputs.TextColumn = None,
    language_column: inputs.LanguageColumn = None,
    label_column: inputs.LabelColumn = None,
    format: inputs.Format = None,
    class_id_column: inputs.ClassIdColumn = None,
    class_name_column: inputs.ClassNameColumn = None,
    class_parent_column: inputs.ClassParentColumn = None,
) -> None:
    """Measure rmgt on labelled documents: learning curves, coverage and similarity.

    Give DOCUMENTS or an --index. Most gold labels are hidden, and predicted from the rest.
    """
    from classifier.experiment.report import check_folder
    from classifier.experiment.running import PAPER_SAMPLES
    from kbindex.text.language import language_code

    if bool(documents) == bool(location):
        raise kbindex.UserError("name either some documents or an --index")
    if translations and len(anchor or ()) != 1:
        raise kbindex.UserError("--translations are in one language; name it with one --anchor")
    if output:
        check_folder(output, *documents or (), gold, classes, translations, location)
    compared = features or list(Features)
    rmgt.check_features(compared, senses=senses, pos_tags=pos_tags, anchor=anchor, translations=translations)
    columns = inputs.columns(id_column, title_column, text_column, language_column, label_column)
    settings = methods.method(
        methods.MethodName.rmgt,
        features=Features.translated,
        senses=senses,
        pos_tags=pos_tags,
        weighting=weighting,
        translations=rmgt.translations(translations, columns),
        neighbours=neighbours,
        priors=rmgt.priors(priors),
    )
    assert isinstance(settings, classifier.RMGT)
    class_columns = class_id_column, class_name_column, class_parent_column
    taxonomy = inputs.taxonomy(classes, None, *class_columns) if classes else None
    labels = classifier.read_labels(gold, taxonomy, columns)
    corpus = inputs.corpus(documents, columns, format) if documents else None

    with kbindex.working_index(location, columns) as index:
        if corpus:
            index.add(corpus)
        result = classifier.run_experiment(
            index,
            labels,
            taxonomy,
            classifier.representations(index, settings, compared, [*map(language_code, anchor or ())]),
            percents=percent or PERCENTS,
            draws=draws,
            samples=sample or PAPER_SAMPLES,
        )
    if output:
        classifier.write_experiment(result, output)
    _show(result)
    if corpus:
        corpus.check()


def _show(result: "classifier.Experiment") -> None:
    print("Macro F-measure by the share of documents labelled")
    for curves in result.curves.partition_by("sample"):
        table = curves.pivot("representation", index="percent", values="f1")
        rows = [(f"{percent:g}%", *scores) for percent, *scores in table.iter_rows()]
        print()
        print_table(
            (f"{curves['sample'][0].capitalize()} ({curves['documents'][0]:,})", *table.columns[1:]), rows
        )
    best = result.best().sort("sample", maintain_order=True)[
        "sample", "representation", "f1", "precision", "recall"
    ]
    print()
    print_table(
        ("Best", "F1", "Precision", "Recall"), [(f"{a}, {b}", *scores) for a, b, *scores in best.iter_rows()]
    )
    coverage = result.coverage_by("language").select("language", "documents", "mean")
    print()
    print_table(("Language", "Documents", "Coverage"), coverage.iter_rows())
