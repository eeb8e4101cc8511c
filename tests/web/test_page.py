def names(site, **parameters):
    return [each["name"] for each in site.get("/api/classes", params=parameters).json()["classes"]]


def test_classes_are_found_by_any_name_without_case_or_accents(site):
    assert names(site, words="CAFE") == names(site, words="kaffeehauser") == ["Cafés"]
    assert names(site, words="620") == ["Energy"]
    assert names(site, words="s")[0] == "Sport"
    assert names(site, words="no such") == []


def test_classes_come_largest_first_in_pages(site):
    classes = site.get("/api/classes").json()["classes"]
    sizes = [each["documents"] for each in classes]
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > 1
    assert sizes == [sum(part["documents"] for part in each["languages"]) for each in classes]
    assert names(site, offset=2, limit=3) == [each["name"] for each in classes[2:5]]


def test_a_class_shows_its_relatives_and_meaning(site):
    finance = site.get("/api/class?id=finance").json()
    assert finance["children"] == [{"id": "cafes", "name": "Cafés"}]
    assert {sense["term"] for sense in finance["meaning"]["senses"]} >= {"finance"}
    assert site.get("/api/class?id=nothing").status_code == 404


def test_pasted_text_gets_labels_with_marked_evidence(site):
    text = "🎻 Das Orchester spielte Musik von Bach."
    best = site.post("/api/text", json={"text": text}).json()["labels"][0]
    assert (best["name"], best["assigned"]) == ("Music", True)
    assert "Musik" in [text[start:end] for start, end in best["marks"]]
    assert site.post("/api/text", json={"text": " "}).json()["reason"] == "the document has no words to go by"
