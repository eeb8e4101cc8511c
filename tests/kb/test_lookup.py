from kbindex import Relation, look_up


def test_senses_come_most_frequent_first(kb):
    kb.add(kb.wordnet(), kb.tab())
    pet, person = look_up("DOG", lexicon=kb.lexicon)
    assert (pet.count, person.count, pet.languages) == (42, 0, ("en",))
    assert pet.lemmas == {"en": ("dog", "house dog"), "de": ("Hund",)}
    assert pet.relations == (
        Relation("derivation", "i21778", "pant"),
        Relation("hypernym", "i35563", "animal"),
    )
    assert pet.sources == ("wordnet-3.0", "small-net-deu")


def test_inflected_forms_and_ids(kb):
    kb.add(kb.pets())
    assert [sense.synset for word in ("hounds", "i46360", "pets-1") for sense in kb.senses(word)] == [
        "i46360"
    ] * 3
    assert kb.senses("pets-3")[0].lemmas == {"en": ("dog",)}
    assert kb.senses("cat") == kb.senses("") == []
