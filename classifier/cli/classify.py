"""``kbclassify classify``."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import classifier
import kbindex
from classifier.cli import inputs, kibana, methods, rmgt, saved
from classifier.cli.index import OptionalLocation

logger = logging.getLogger(__name__)


def classify(
    context: Context,
    documents: Annotated[list[Path] | None, Argument(help=inputs.DOCUMENTS_HELP)] = None,
    classes: Annotated[Path | None, Option(help="The classes: a table, SKOS, or a list of names.")] = None,
    names: inputs.ClassNames = None,
    location: OptionalLocation = None,
    labelled: Annotated[Path | None, Option(help="Known labels to learn from: id,label rows.")] = None,
    method: methods.Name = methods.MethodName.auto,
    top_k: Annotated[int | None, Option(min=1, help="Give each document its N best labels.")] = None,
    encoder: methods.Encoder = None,
    min_score: Annotated[float | None, Option(min=0, help="Keep labels with at least this score.")] = None,
    min_fraction: Annotated[
        float | None,
        Option(min=0, max=1, help="Keep labels with this fraction of the document's best score."),
    ] = None,
    output: Annotated[Path | None, Option(help="Write to a .jsonl or .csv file.")] = None,
    save: saved.Save = None,
    model: saved.Model = None,
    publish: kibana.Publish = None,
    no_publish: kibana.NoPublish = False,
    gold: kibana.Gold = None,
    level: inputs.Level = None,
    label_language: inputs.LabelLanguage = None,
    source_language: methods.SourceLanguage = None,
    target_language: methods.TargetLanguage = None,
    topics: methods.Topics = None,
    class_count: Annotated[
        int | None, Option(min=1, help="jointmc, names: documents per class and language.")
    ] = None,
    class_score: Annotated[
        float | None, Option(min=0, help="jointmc, names: a class's lowest score.")
    ] = None,
    class_fraction: Annotated[
        float | None, Option(min=0, max=1, help="jointmc, names: the same, as a fraction of its best.")
    ] = None,
    features: rmgt.Features = None,
    senses: rmgt.Senses = None,
    pos_tags: rmgt.PosTags = False,
    weighting: rmgt.Weighting = None,
    anchor: rmgt.Anchor = None,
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
    """Label documents, with the evidence for each label.

    With --index alone, its documents are classified. With DOCUMENTS too, they are added to it and classified.
    To classify an Elasticsearch index of your own, name its fields with --text-column. It is never changed.
    """
    if not documents and not location:
        raise kbindex.UserError("there is nothing to classify; name some documents, or an --index")
    classifier.check_output(output, *documents or (), classes, labelled, gold, translations, location, model)
    saved.check_save(save, output, *documents or (), classes, labelled, gold, translations, location)
    columns = inputs.columns(id_column, title_column, text_column, language_column, label_column)
    cutoff = methods.cutoff(None, min_score, min_fraction)
    if model:
        saved.check_alone(context, *saved.APPLYING)
        loaded, read = classifier.load_model(model), inputs.corpus(documents or [], columns, format)
        view = inputs.view(loaded.taxonomy, level, label_language)
        results = kibana.destination(publish, no_publish, None, gold)
        right = kibana.gold_labels(gold, loaded.taxonomy, columns, level)
        with kibana.publishing(results, model.name, right) as published:
            found = saved.predictions(loaded, read, top_k, cutoff)
            classifier.write_predictions(published(view(found)), output)
        read.check()
        return
    settings = methods.method(
        method,
        encoder=encoder,
        source_language=source_language,
        target_language=target_language,
        topics=topics,
        class_cutoff=methods.cutoff(class_count, class_score, class_fraction),
        features=features,
        senses=senses,
        pos_tags=pos_tags or None,
        weighting=weighting,
        anchor=anchor,
        translations=rmgt.translations(translations, columns),
        neighbours=neighbours,
        priors=rmgt.priors(priors),
    )
    rmgt.check_features([features or rmgt.DEFAULT_FEATURES], senses=senses, pos_tags=pos_tags, anchor=anchor)
    taxonomy = inputs.taxonomy(classes, names, class_id_column, class_name_column, class_parent_column)
    view = inputs.view(taxonomy, level, label_language)
    labels = classifier.read_labels(labelled, taxonomy, columns) if labelled else None
    corpus = inputs.corpus(documents, columns, format) if documents else None
    results = kibana.destination(publish, no_publish, location, gold)
    right = kibana.gold_labels(gold, taxonomy, columns, level)

    with kbindex.working_index(location, columns, create=bool(documents)) as index:
        added = index.add(corpus) if corpus else None
        first_place = added.first_place if added else 0
        if location and added and added.replaced:
            logger.warning(
                "replaced %s of the index's documents by new ones with the same ids; "
                "to keep files of one name apart, give their parent folder",
                f"{added.replaced:,}",
            )
        if right:
            right = classifier.check_labels(right, index.ids()["id"], source=str(gold))
        fitted = classifier.fit(index, taxonomy, labels, method=settings, top_k=top_k)
        if save:
            classifier.save_model(fitted.model, save)
        found = classifier.predict_indexed(fitted, top_k=top_k, cutoff=cutoff, first_place=first_place)
        with kibana.publishing(results, method, right) as published:
            classifier.write_predictions(published(view(found)), output)
    if corpus:
        corpus.check()
