"""The tables of the subjects page."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje import train
from vihje.evaluation import evaluate
from vihje.evaluation.views import as_html, as_text

VOCABULARY = """@prefix : <http://x/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:animal a skos:Concept; skos:prefLabel "eläimet"@fi; skos:narrower :cat, :dog .
:cat a skos:Concept; skos:prefLabel "kissat"@fi, "cats"@en; skos:related :mouse .
:dog a skos:Concept; skos:prefLabel "koirat"@fi .
:manx a skos:Concept; skos:prefLabel "mansaarenkissat"@fi; skos:broader :cat .
:mouse a skos:Concept; skos:prefLabel "hiiret"@fi .
:sauna a skos:Concept; skos:prefLabel "saunat"@fi .
"""


@pytest.fixture
def vocabulary(tmp_path):
    (tmp_path / "animals.ttl").write_text(VOCABULARY, encoding="utf-8")
    return tmp_path / "animals.ttl"


def result(*cases, text="teksti", **options):
    """Each case is the gold concepts, and the suggested ones with their scores."""

    def record(scores):
        subjects = [{"uri": f"http://x/{name}", "score": score} for name, score in scores.items()]
        return {"id": "d", "text": text, "subjects": subjects}

    gold = [record(dict.fromkeys(right)) for right, _ in cases]
    return evaluate("subjects", gold, predictions=[record(s) for _, s in cases], **options)


def test_the_recommended_cut_keeps_the_right_ones_alone():
    cases = ("ab", {"a": 0.9, "b": 0.41, "x": 0.8}), ("c", {"c": 0.6, "y": 0.4})
    found = result(*cases).to_record()
    assert (found["recommended_limit"], found["recommended_threshold"]) == (2, 0.41)
    assert found["recommended_settings"]["balanced"]["f1"] == 1
    assert found["by_threshold"]["0.4"]["precision"] == 0.75
    assert found["by_threshold"]["0.9"] == pytest.approx(
        {"f1": 0.3333, "precision": 1, "recall": 0.25, "suggestions": 0.5, "documents_with_none": 1}
    )


rankings = st.dictionaries(st.sampled_from("abcdef"), st.floats(0, 1))


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sets(st.sampled_from("abcd"), min_size=1), rankings), min_size=1))
def test_no_cut_beats_the_recommended_and_every_view_can_show_it(cases):
    outcome = result(*cases)
    found = outcome.to_record()
    rows = [*found["by_limit"].values(), *found.get("by_threshold", {}).values()]
    assert found["recommended_settings"]["balanced"]["f1"] >= max(row["f1"] for row in rows)
    assert 0 <= found.get("expected_calibration_error", 0) <= 1
    assert "Recommended settings" in as_text(outcome) and "<svg" in as_html(outcome)


def test_the_calibration_error_is_over_the_first_ten():
    sure = [("a", {"a": 0.75})] * 3 + [("b", {"a": 0.75})]
    assert result(*sure).to_record()["expected_calibration_error"] == 0
    found = result(*sure, ("k", {**dict.fromkeys("abcdefghij", 0.2), "k": 0.2})).to_record()
    assert found["expected_calibration_error"] == round(10 * 0.2 / 14, 4)
    assert found["calibration"]["0.7–0.8"]["intervals"]["share_right"] == [0.3006, 0.9544]


@pytest.mark.parametrize("score", [None, 7.5])
def test_suggestions_with_no_chances_get_a_limit_only(score):
    found = result(("a", {"a": score, "b": score})).to_record()
    assert (found["recommended_limit"], found["recommended_threshold"]) == (1, 0)
    assert not {"calibration", "expected_calibration_error", "by_threshold"} & found.keys()


def test_faults_have_labels_and_examples_that_stay_text(vocabulary):
    cases = [(["cat"], {"dog": 0.9})] * 3 + [(["cat"], {"cat": 0.9})]
    outcome = result(*cases, text="<script>Miau", subjects=vocabulary)
    missed = outcome.to_record()["most_often_missed"]["http://x/cat"]
    assert missed == {
        "label": "kissat",
        "missed": 3,
        "right": 1,
        "examples": [("<script>Miau", "d, suggested koirat")] * 2,
    }
    assert outcome.to_record()["most_often_wrongly_suggested"]["http://x/dog"]["wrong"] == 3
    assert "&lt;script&gt;Miau" in as_html(outcome) and "<script" not in as_html(outcome)
    assert "cats" in as_html(result(*cases, subjects=vocabulary, label_language="en"))


@pytest.mark.parametrize(
    ("name", "kind", "credit"),
    [
        ("animal", "broader", 0.5),
        ("manx", "narrower", 0.5),
        ("dog", "sibling", 0.25),
        ("mouse", "related", 0.25),
        ("sauna", "further off", 0),
    ],
)
def test_a_near_miss_earns_some_credit(vocabulary, name, kind, credit):
    found = result((["cat"], {name: 0.5}), subjects=vocabulary).to_record()
    assert (found["f1_at_5"], found["hierarchical_f1_at_5"]) == (0, credit)
    assert found["near_misses"][kind]["count"] == 1


def test_a_gold_subject_gives_credit_once(vocabulary):
    crowd = (["cat"], {"dog": 0.5, "animal": 0.4, "cat": 0.3})
    found = result(crowd, subjects=vocabulary).to_record()
    assert found["hierarchical_f1_at_5"] == found["f1_at_5"] == 0.5
    assert "hierarchical_f1_at_5" not in result(crowd).to_record()


def test_frequency_is_that_in_training_or_else_in_the_gold(vocabulary, tmp_path):
    cats = [{"text": f"Kissa {n}", "subjects": [{"uri": "http://x/cat"}]} for n in range(6)]
    train("subjects", cats, tmp_path / "model", vocab=vocabulary, language="fi")
    cases = (["cat"], {"cat": 0.5}), (["dog"], {})
    bands = result(*cases, subjects=tmp_path / "model").to_record()["by_concept_frequency"]
    assert {band: row["recall"] for band, row in bands.items()} == {"never": 0, "5–19": 1}
    assert result(*cases).to_record()["by_concept_frequency"]["once"]["recall"] == 0.5
