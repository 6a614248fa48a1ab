from vihje.document import Subject
from vihje.formats.corpus import Corpus


def test_gold_subjects_may_be_labels_in_a_column(save):
    path = save("a.csv", 'Teksti;Asiasanat\nKissa kehrää;"kissat; äänet"\nSauna;\n')
    cat, sauna = Corpus.of(path, "subjects")
    assert cat.subjects == [Subject(label="kissat"), Subject(label="äänet")]
    assert not sauna.subjects


def test_the_types_of_gold_names_may_be_in_any_case():
    record = {"text": "Tartu", "names": [{"start": 0, "end": 5, "type": "loc "}]}
    [document] = Corpus.of([record], "names")
    assert document.names[0].type == "LOC"
