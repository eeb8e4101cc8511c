from classifier import representations, run_experiment
from classifier.experiment.plots import plot_coverage, plot_curves, plot_similarity


def test_plots_draw_the_tables(corpus):
    methods = representations(corpus[0], features=["synsets", "words"])
    result = run_experiment(*corpus, methods=methods, percents=[5, 10], draws=1)
    words = result.curves.filter(sample="unbalanced", representation="words")["percent", "f1"]
    assert plot_curves(result).axes[1].lines[1].get_xydata().tolist() == words.to_numpy().tolist()
    assert [text.get_text() for text in plot_coverage(result).axes[0].get_legend().texts] == ["de", "en"]
    assert plot_similarity(result).axes[0].images[0].get_array()[0].round(4).tolist() == [1, 0, 1, 0]
