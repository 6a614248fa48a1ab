import inspect
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from itertools import count, islice

import joblib
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import vihje
from vihje import Analyzer, VihjeError
from vihje.archive import Archive
from vihje.config import Settings
from vihje.text import words


@pytest.fixture(scope="module")
def analyzer(examples):
    return Analyzer(only="subjects,keywords", subjects=examples / "vocabulary.ttl")


def test_blank_texts_give_records_with_empty_layers(analyzer):
    first, *blank = analyzer.stream(["Raamatukogu kasvab", "", " \n"])
    assert (first.language, first.subjects[0].label) == ("et", "raamatukogud")
    assert [(d.subjects, d.keywords, d.error) for d in blank] == [([], [], None)] * 2


def test_a_language_that_a_layer_does_not_know_is_an_error_of_that_document(analyzer):
    german = analyzer("Die Stadtbibliothek öffnet nach der Renovierung am Montag wieder.")
    assert (german.language, german.subjects) == ("de", [])
    assert german.error == "The text is in 'de', but subjects knows en, et, fi, sv."


def test_layers_asked_for_are_computed_afresh_and_others_are_kept():
    record = {"text": "Kissa kehrää.", "keywords": [{"text": "koira"}], "topics": [{"label": "a"}]}
    document = Analyzer(only="keywords")(record)
    assert (document.keywords[0].text, document.topics[0].label) == ("kissa", "a")


def test_threads_give_what_one_by_one_gives(analyzer, examples):
    texts = [d.text[:size] for d in vihje.read(examples / "articles") for size in (40, 400, 4000)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(analyzer, texts)) == [analyzer(text) for text in texts]


def test_an_endless_stream_comes_out_in_order(analyzer):
    records = ({"id": number, "text": "Kirjasto on auki."} for number in count(1))
    assert [d.id for d in islice(analyzer.stream(records), 600)] == list(range(1, 601))


def test_a_pandas_column_goes_in_and_a_table_comes_out(analyzer):
    column = pd.Series(["Kirjasto on auki.", None], index=["a", "b"])
    table = vihje.table(analyzer.stream(column), "subjects")
    assert (table["id"][0], table["label"][0]) == ("a", "kirjastot")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"only": "subject"}, "Did you mean 'subjects'"),
        ({"only": "subjects"}, "--subjects"),
        ({"only": "keywords", "language": "de"}, "Choose from: fi, et, sv, en"),
    ],
)
def test_bad_settings_fail_at_once(settings, message):
    with pytest.raises(VihjeError, match=message):
        Analyzer(**settings)


def test_a_layer_that_another_needs_is_computed_only_where_it_is_lacking():
    analyzer = Analyzer(only="organisations", names="rules", language="fi")
    text = "Puhurinta Oy rakentaa."
    assert analyzer({"text": text, "names": []}).names == []
    assert "names" not in analyzer.pipeline.steps
    assert [name.text for name in analyzer(text).names] == ["Puhurinta Oy"]


def test_a_company_that_only_the_title_names_is_linked(examples):
    analyzer = Analyzer(only="organisations", names="rules", register=examples / "register.csv")
    text = "Ettevõtte ostja on Puhurinta OÜ."
    document = analyzer({"title": "Kastemaa Piim AS müüdi", "text": text, "language": "et"})
    assert (document.organisations[0].code, document.organisations[0].mentions) == ("19900011", [])
    assert [name.text for name in document.title_names] == ["Kastemaa Piim AS"]
    assert document.organisations[0].title_mentions[0].field == "title"
    assert document.text == text
    assert [text[name.start : name.end] for name in document.names] == ["Puhurinta OÜ"]


def test_words_are_forgotten_and_findings_stay_the_same(analyzer, monkeypatch):
    texts = [f"Kirjasto on auki {letter}{letter}lla." for letter in "abcdefghijkl"]
    expected = [*map(analyzer, texts)]
    monkeypatch.setattr(words, "MAX_KEPT", 5)
    assert [*map(analyzer, texts)] == expected
    assert max(map(len, words._caches.values())) <= 5


def test_a_path_is_not_taken_for_a_text(examples):
    with pytest.raises(VihjeError, match=r"Give vihje\.read"):
        Analyzer(only="keywords").stream(str(examples / "articles"))


def test_one_document_gets_what_it_gets_in_a_batch():
    analyzer = Analyzer(only="keywords,topics,organisations", names="fast")
    texts = ["Nokia myy puhelimia Espoossa.", "Das ist ein ziemlich langer Satz auf Deutsch.", ""]
    assert [*map(analyzer, texts)] == analyzer.batch(texts)


def test_blas_gets_its_threads_back():
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        Analyzer(only="keywords")("Kissa kehrää.")
        assert threadpool_info() == before


def test_every_setting_of_an_analysis_is_a_documented_keyword():
    keywords = set(inspect.signature(Analyzer).parameters)
    others = {"gold_column", "title", "allow_learn"}
    assert keywords - {"config"} == {setting.name for setting in fields(Settings)} - others
    assert all(f"    {keyword}: " in Analyzer.__doc__ for keyword in keywords)


def test_an_analyzer_travels_to_other_processes_and_folders(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(examples)
    analyzer = Analyzer(only="subjects", subjects="vocabulary.ttl")
    texts, pickled = ["Kirjasto on auki.", "Tuulivoima kasvaa."], pickle.dumps(analyzer)
    monkeypatch.chdir(tmp_path)
    copy = pickle.loads(pickled)
    assert copy is pickle.loads(pickled)
    assert joblib.Parallel(2)(map(joblib.delayed(copy), texts)) == analyzer.batch(texts)


def test_named_columns_hold_for_records_frames_and_files(tmp_path):
    analyzer = Analyzer(only="keywords", text_column="b", id_column="a", language="fi")
    frame = pd.DataFrame({"a": ["x"], "b": ["Kissat kehräävät."], "text": ["Koira haukkuu."]})
    frame.to_csv(tmp_path / "rows.csv", index=False)
    for items in frame, frame.to_dict("records"), vihje.read(tmp_path / "rows.csv"):
        [document] = analyzer.stream(items)
        assert (document.id, document.keywords[0].text) == ("x", "kissa")


def test_the_archive_keeps_the_results_of_every_call(tmp_path):
    analyzer = Analyzer(only="keywords", archive=tmp_path / "archive.sqlite")
    results = [analyzer("Kissa kehrää."), *analyzer.stream(["Koira haukkuu."])]
    assert None not in Archive(tmp_path / "archive.sqlite").numbers_of(results)


def test_the_public_names_can_be_listed():
    assert {"Analyzer", "Event", "Organisation", "write", "__version__"} <= {*dir(vihje)}
    assert all(getattr(vihje, name).__doc__ for name in vihje.__all__)


def test_documents_that_were_read_can_be_run_twice(examples, tmp_path):
    documents, output = vihje.read(examples / "articles"), tmp_path / "out.jsonl"
    analyzer = Analyzer(only="keywords")
    analyzer.run(documents, output)
    first = output.read_bytes()
    assert analyzer.run(documents, output).documents == 6
    assert output.read_bytes() == first
