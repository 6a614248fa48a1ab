import json
from math import log2
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje import VihjeError, train
from vihje.evaluation import evaluate
from vihje.evaluation.views import as_html

VOCABULARY = Path(__file__).parents[2] / "examples" / "vocabulary.ttl"


def records(*rankings, **metadata):
    return [
        {"text": f"teksti {number}", "subjects": [{"uri": uri} for uri in uris]}
        | {field: values[number] for field, values in metadata.items()}
        for number, uris in enumerate(rankings)
    ]


def scores(gold, predictions=None, **options):
    return evaluate("subjects", gold, predictions=predictions, **options).to_record()


def test_metrics_are_means_over_the_documents_that_have_gold():
    found = scores(records("ab", "c", ""), records("axyzwb", "", "a"))
    ndcg = (1 + 1 / log2(7)) / (1 + 1 / log2(3))
    assert found["f1_at_5"] == round(2 / 7 / 2, 4)
    assert found["ndcg"] == round(ndcg / 2, 4)
    assert (found["precision_at_1"], found["precision_at_5"]) == (0.5, 0.1)
    assert (found["documents"], found["skipped"]) == (2, 1)
    assert found["by_limit"]["6"]["recall"] == 0.5


def test_a_repeated_or_a_21st_suggestion_earns_nothing():
    assert scores(records("ab"), records("aaaaa")) == scores(records("ab"), records("a"))
    assert scores(records("u"), records("abcdefghijklmnopqrstu"))["ndcg"] == 0


def test_the_interval_is_that_of_a_proportion_and_is_seeded():
    gold, predictions = records(*"a" * 400), records(*"ab" * 200)
    found = scores(gold, predictions)
    assert found["intervals"]["precision_at_1"] == pytest.approx([0.451, 0.549], abs=0.01)
    assert found == scores(gold, predictions)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.tuples(st.text("abcd", min_size=1), st.text("abcdefgh")), min_size=1))
def test_scores_lie_in_their_intervals_and_the_gold_itself_is_perfect(pairs):
    gold, predictions = (records(*rankings) for rankings in zip(*pairs, strict=True))
    found = scores(gold, predictions)
    assert all(0 <= low <= found[k] <= high <= 1 for k, (low, high) in found["intervals"].items())
    assert scores(gold, gold)["ndcg"] == scores(gold, gold)["f1_at_5"] == 1


def test_groups_are_scored_apart():
    gold = records(*"aaaa", genre=["uutinen", "uutinen", "blogi", None])
    groups = scores(gold, records(*"aaba"), by="genre")["by_genre"]
    assert {name: (row["documents"], row["ndcg"]) for name, row in groups.items()} == {
        "uutinen": (2, 1),
        "blogi": (1, 0),
        "(none)": (1, 1),
    }
    with pytest.raises(VihjeError, match="Did you mean 'genre'"):
        scores(gold, gold, by="Genre")


def test_small_groups_are_pooled_and_none_is_lost():
    gold = records(*"a" * 40, number=range(40))
    groups = scores(gold, gold, by="number")["by_number"]
    assert (len(groups), groups["(other)"]["documents"]) == (31, 10)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        (records("a"), "document 2: there are 1 predictions for 2 gold documents"),
        (records(*"abc"), "document 3: there are 3 predictions for 2"),
        (records(*"abc")[::2], "document 2: 'teksti 2' is 'teksti 1' in the gold"),
        ([{"text": "teksti 0"}, {"text": "teksti 1"}], "no document has subjects"),
    ],
)
def test_predictions_must_be_for_the_gold(tmp_path, predictions, message):
    path = tmp_path / "guesses.jsonl"
    path.write_text("\n".join(map(json.dumps, predictions)))
    with pytest.raises(VihjeError, match=f"guesses.jsonl.*{message}"):
        scores(records(*"ab"), path)


def test_gold_without_answers_is_refused(tmp_path):
    (tmp_path / "empty.tsv").touch()
    with pytest.raises(VihjeError, match=r"empty\.tsv"):
        scores(tmp_path / "empty.tsv", records("a"))
    with pytest.raises(VihjeError, match="no document has gold subjects"):
        scores(records(""), records("a"))
    with pytest.raises(VihjeError, match="keywords has no gold"):
        evaluate("keywords", records("a"))


def test_labels_and_replaced_concepts_are_resolved():
    subjects = [{"label": "Kirjastot"}, {"uri": "http://example.org/electronic-books"}]
    gold = [{"text": "teksti 0", "subjects": subjects}]
    predictions = records(["http://example.org/e-books", "http://example.org/libraries"])
    assert scores(gold, predictions, subjects=VOCABULARY)["f1_at_5"] == 1
    with pytest.raises(VihjeError, match="'Kirjastot' has no URI"):
        scores(gold, predictions)


def test_a_gold_subject_outside_the_vocabulary_is_a_miss():
    subjects = [{"label": "kirjastot"}, {"label": "ei mikään"}, {"uri": "http://x/unknown"}]
    gold, predictions = [{"text": "teksti 0", "subjects": subjects}], records("x")
    predictions[0]["subjects"] = subjects[:1]
    assert scores(gold, predictions, subjects=VOCABULARY)["recall_at_5"] == 0.3333


def test_the_model_never_sees_the_gold_and_a_config_does_not_cut_its_list():
    text = "Kirjastot, pankit, satamat, linnut, metsät, koulut ja lapset ovat tärkeitä."
    gold = [{"text": text, "language": "fi", "subjects": [{"uri": "http://example.org/fines"}]}]
    config = VOCABULARY.with_name("vihje.toml")
    found = scores(gold, config=config)
    assert found["ndcg"] == 0
    assert len(found["by_limit"]) >= 7
    assert len(scores(gold, config=config, limit=3)["by_limit"]) == 3


def test_the_report_names_the_model_and_carries_the_warnings(examples, tmp_path):
    gold = examples / "indexed.tsv"
    train("subjects", gold, tmp_path / "ours", vocab=examples / "vocabulary.ttl")
    page = as_html(evaluate("subjects", gold, subjects=tmp_path / "ours"))
    assert "<h1>Evaluation of subjects: ours</h1>" in page
    assert "was trained on a file called indexed.tsv" in page


def test_scores_that_would_mislead_say_why(examples, tmp_path, caplog):
    train("subjects", examples / "indexed.tsv", tmp_path, vocab=VOCABULARY)
    scores(examples / "indexed.tsv", subjects=tmp_path)
    assert "was trained on a file called indexed.tsv" in caplog.text
    scores(records("ab"), subjects=tmp_path)
    assert "lacks 2 of the 2 gold subjects" in caplog.text
