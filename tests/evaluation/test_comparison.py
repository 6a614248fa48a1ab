from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from vihje import Document, VihjeError
from vihje.document import Name
from vihje.evaluation import compare
from vihje.evaluation.comparison import mean_with_interval, p_value
from vihje.evaluation.runs import Run, in_own_process, split
from vihje.text.dictionary import dictionary

EXAMPLES = Path(__file__).parents[2] / "examples"
TRAINING = {"vocab": EXAMPLES / "vocabulary.ttl", "language": "fi"}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("abc", min_size=1, max_size=3)), st.integers(2, 4), st.integers(0, 9))
def test_each_text_is_scored_once_and_never_trained_on(words, folds, seed):
    texts = [*"wxyz", *words, *(f" {word.upper()}!" for word in words)]
    documents = [Document(text, number) for number, text in enumerate(texts)]
    parts = split(documents, folds, seed)
    assert parts == split(documents, folds, seed)
    assert sorted(d.id for _, scored in parts for d in scored) == list(range(len(texts)))
    for part in parts:
        taught, scored = ({d.text.strip(" !").lower() for d in side} for side in part)
        assert scored and not taught & scored
        assert sum(map(len, part)) == len(texts)


def test_statistics_are_students_with_the_error_widened():
    gaps = [0.02, 0.01, 0.03, -0.01, 0.02]
    widened = stats.sem(gaps) * (1 + 5 / 4) ** 0.5
    mean = mean_with_interval(gaps, 5, lowest=-1)
    assert (mean.low, mean.high) == pytest.approx(stats.t.interval(0.95, 4, 0.014, widened))
    assert p_value(gaps, 5) == pytest.approx(2 * stats.t.sf(0.014 / widened, 4))
    assert p_value([0, 0], 2) == 1


def test_memory_is_that_of_the_run_alone():
    ballast = np.ones(50_000_000)
    result, peak = in_own_process(sum, range(10))
    assert result == 45
    assert 0 < peak < ballast.nbytes


@pytest.mark.parametrize(
    ("method", "folds", "message"),
    [
        ("fusoin", 2, "Did you mean 'fusion'"),
        ("fusion:quick", 2, "name:key=value"),
        ("fusion:colour=red", 2, "Unknown setting 'colour'"),
        ("fusion", 81, "80 different texts cannot fill 81 folds"),
    ],
)
def test_mistakes_are_named_before_any_training(method, folds, message):
    with pytest.raises(VihjeError, match=message):
        compare("subjects", EXAMPLES / "indexed.tsv", ["fusion", method], folds=folds, **TRAINING)


def test_an_error_in_training_comes_back_from_its_process():
    with pytest.raises(VihjeError, match=r"lost\.ttl"):
        compare("subjects", EXAMPLES / "indexed.tsv", ["fusion"], vocab="lost.ttl")


def test_registers_are_not_cross_validated():
    with pytest.raises(VihjeError, match="vihje eval organisations"):
        compare("organisations", EXAMPLES / "register.csv", ["scored", "rules"])


def test_a_fold_leaves_no_network_in_the_cache(make_encoder, tmp_path, monkeypatch):
    dictionary("et")
    monkeypatch.setenv("VIHJE_CACHE", str(tmp_path))
    gold = [Document("Nordel kasvab.", language="et", names=[Name(0, 6, "Nordel", type="ORG")])]
    options = {"base": make_encoder(), "epochs": 1, "rank": 2}
    assert "f1" in Run("names", "accurate", options, {}, tmp_path).measure((gold, gold)).metrics
    assert [*tmp_path.rglob("embeddings.npy")] and not [*tmp_path.rglob("*.onnx")]
