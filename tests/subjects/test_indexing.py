import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vihje
from vihje import Analyzer, VihjeError

WIND = "Yhtiö rakentaa rannikolle tuulivoimaa, ja tuulivoimalat tuottavat sähköä kaupungille. "
LIBRARY = "Kirjasto on auki myös sunnuntaisin, ja kirjaston asiakkaat saavat neuvontaa. "


@pytest.fixture(scope="module", params=["trained", "untrained"])
def source(request, model, examples):
    return model if request.param == "trained" else examples / "vocabulary.ttl"


def names(subjects):
    return [subject.uri.rpartition("/")[2] for subject in subjects]


def test_the_best_come_first_within_the_limit_and_threshold(source, suggest):
    everything = suggest(source, WIND + LIBRARY)
    assert {"wind-power", "libraries"} <= {*names(everything[:3])}
    assert [s.score for s in everything] == sorted((s.score for s in everything), reverse=True)
    assert suggest(source, WIND + LIBRARY, limit=2) == everything[:2]
    assert suggest(source, WIND + LIBRARY, threshold=everything[1].score) == everything[:2]


def test_labels_in_another_language(source, suggest):
    assert suggest(source, LIBRARY, label_language="sv")[0].label == "bibliotek"
    with pytest.raises(VihjeError, match="no labels in 'de'"):
        suggest(source, LIBRARY, label_language="de")


def test_the_title_counts(source, suggest):
    assert names(suggest(source, {"title": "Kirjastot", "text": "Se on auki."}))[0] == "libraries"


def test_evidence_points_into_the_text_and_the_corpus(model, suggest):
    text = "😀 Kaupungin kir\u00adjastossa luetaan ja lainataan kirjoja."
    best = next(s for s in suggest(model, text, explain=True) if s.label == "kirjastot")
    (span,) = best.evidence.spans
    assert text[span.start : span.end] == span.text == "kir\u00adjastossa"
    assert span.text in best.evidence.words
    assert best.evidence.documents[0].startswith("indexed.tsv:")


def test_a_thesis_is_indexed_by_its_own_matter(source, suggest):
    abstract = "This abstract is on Konkurssi, and it is written in English as they all are. " * 15
    body = WIND.replace("tuulivoima", "tuuli-\nvoima") * 300
    found = suggest(source, f"{abstract}\n\n{body}\nLÄHTEET\n{LIBRARY * 200}")
    assert names(found)[0] == "wind-power"
    assert not {"libraries", "bankruptcy"} & {*names(s for s in found if s.score > 0.1)}


def test_a_model_of_titles_sees_that_a_label_recurs_in_a_longer_text(examples, tmp_path, suggest):
    titles = [{"text": "Velat kasvavat", "subjects": [{"uri": "http://example.org/debt"}]}] * 3
    titles += [{"text": f"Velka {n}", "subjects": titles[0]["subjects"]} for n in range(20)]
    vihje.train("subjects", titles, tmp_path, vocab=examples / "vocabulary.ttl", language="fi")
    text = f"{LIBRARY}{'Se oli ja meni, mutta tuli taas takaisin. ' * 4}" * 4
    trained, untrained = (suggest(m, text)[0] for m in (tmp_path, examples / "vocabulary.ttl"))
    assert (trained.label, trained.score >= untrained.score) == ("kirjastot", True)


def test_a_subject_after_a_million_characters_is_found(examples, suggest):
    text = "Se oli ja meni, mutta tuli taas takaisin. " * 25_000 + LIBRARY
    best = suggest(examples / "vocabulary.ttl", text, explain=True)[0]
    assert (best.label, best.evidence.spans[0].start) == ("kirjastot", len(text) - len(LIBRARY))


def test_each_document_goes_to_the_model_of_its_language(model, examples, write, tmp_path):
    corpus = write("et.tsv", "Lugemissaal on avatud\t<http://example.org/libraries>\n")
    vihje.train(
        "subjects", corpus, tmp_path / "et", vocab=examples / "vocabulary.ttl", language="et"
    )
    config = write("vihje.toml", f"only = 'subjects'\n[subjects]\nfi = '{model}'\net = 'et'")
    texts = [
        LIBRARY,
        "Lugemissaal on tänasest jälle avatud.",
        "The library is open on Sundays too.",
    ]
    finnish, estonian, english = Analyzer(config).stream(texts)
    assert (finnish.subjects[0].label, estonian.subjects[0].label) == ("kirjastot", "raamatukogud")
    assert english.error == "The text is in 'en', but subjects knows et, fi."


def test_a_vocabulary_is_compiled_again_when_it_changes(write, suggest):
    for uri in "http://x/1", "http://x/2":
        assert suggest(write("v.tsv", f"{uri}\tsauna\n"), "Saunassa on kuuma.")[0].uri == uri


@pytest.mark.parametrize("label", ["C", "C#", "C++", "F#"])
@pytest.mark.parametrize("form", ["{}", "{}:lla", "({}),", "{}."])
def test_a_sign_is_part_of_a_label(tmp_path_factory, suggest, label, form):
    vocabulary = tmp_path_factory.getbasetemp() / "signs.tsv"
    vocabulary.write_text(
        "".join(f"http://x/{n}\t{name}\n" for n, name in enumerate(["C", "C#", "C++", "F#"]))
    )
    found = suggest(vocabulary, f"Tein sen {form.format(label)} eilen", language="fi")
    assert [subject.label for subject in found] == [label]


def test_thousands_of_labels_that_share_a_word(write, suggest):
    vocabulary = write("v.tsv", "".join(f"http://x/{n}\tkirjasto ({n})\n" for n in range(3000)))
    assert len(suggest(vocabulary, "kirjasto " * 500, language="fi")) == 10


PIECES = st.sampled_from([WIND, LIBRARY, "konkurssi ", "... ", "x" * 300, "\n", WIND * 30])


@settings(max_examples=20)
@given(st.lists(st.lists(PIECES, max_size=3).map("".join), min_size=2, max_size=4))
def test_findings_do_not_depend_on_the_batch(source, texts):
    analyzer = Analyzer(only="subjects", subjects=source, language="fi", limit=100)
    for together, text in zip(analyzer.stream(texts), texts, strict=True):
        alone = {s.uri: s.score for s in analyzer(text).subjects}
        assert {s.uri: s.score for s in together.subjects} == pytest.approx(alone, abs=1.01e-4)
