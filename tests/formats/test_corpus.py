import pytest

from vihje import VihjeError
from vihje.document import Subject
from vihje.formats import Columns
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


def test_any_column_may_be_named_as_gold(save):
    path = save("a.csv", "text,subjects,Oma luokka\nKissa,<http://x/a>,kissat||http://x/b\n")
    columns = Columns(gold="oma luokka")
    [document] = Corpus.of(path, "subjects", columns)
    assert document.subjects == [Subject(label="kissat"), Subject("http://x/b")]
    assert next(iter(Corpus.of(path, "topics", columns))).topics[0].label == "kissat"
    with pytest.raises(VihjeError, match="no column is called 'luokka'"):
        list(Corpus.of(path, "subjects", Columns(gold="luokka")))


def test_an_empty_text_does_not_stop_a_training(save, tmp_path):
    save("a.txt", "")
    save("b.txt", "Kissa")
    assert [document.text for document in Corpus.of(tmp_path, "subjects")] == ["", "Kissa"]
