from classifier import Labels
from classifier.kibana.rows import rows_of


def test_one_row_for_each_label_and_one_for_none(predictions, gold):
    rows = [row for prediction in predictions for row in rows_of(prediction, gold)]
    assert [(row["document"], row.get("class"), row.get("rank"), row["match"]) for row in rows] == [
        ("a", "Sport", 1, True),
        ("a", "Music", 2, False),
        ("b", "Sport", 1, False),
        ("c", "Sport", 1, None),
        ("d", None, None, False),
        ("e", None, None, None),
    ]
    assert (rows[2]["evidence"], rows[2]["concepts"], rows[2]["neighbours"]) == (["Tor"], ["concept"], ["a"])
    assert (rows[4]["labelled"], rows[4]["reason"]) == (False, "no words")


def test_an_accepted_label_says_nothing_of_the_others(predictions):
    rows = rows_of(predictions[0], Labels(accepted={"a": ("m",)}))
    assert [row["match"] for row in rows] == [None, True]
