import pytest
import spacy
from spacy.tokens import Doc

TEXT = "Kastemaa Piim AS ostis Tartus uue tehase."


@pytest.fixture(scope="module")
def nlp(examples):
    settings = {"only": "names,organisations,keywords", "register": str(examples / "register.csv")}
    nlp = spacy.blank("et")
    nlp.add_pipe("vihje", config={"settings": settings})
    return nlp


def test_names_are_entities_with_their_codes_and_base_forms(nlp):
    entities = [(ent.text, ent.label_, ent.kb_id_, ent._.base) for ent in nlp(TEXT).ents]
    assert entities == [
        ("Kastemaa Piim AS", "ORG", "19900011", "Kastemaa Piim AS"),
        ("Tartus", "LOC", "", "Tartu"),
    ]


def test_the_other_layers_are_extensions_that_survive_saving(nlp):
    first, blank = nlp.pipe([TEXT, ""])
    saved = Doc(nlp.vocab).from_bytes(first.to_bytes())
    assert saved._.organisations[0]["code"] == "19900011"
    assert (blank.ents, blank._.keywords, blank._.subjects) == ((), [], None)
