import pytest
from lxml import html

from vihje.evaluation import Estimate, Result, Table
from vihje.evaluation.views import as_html, as_text

LABEL = '<script>"&\x1b[2J'


def result(plot):
    cell = 3 if plot == "matrix" else Estimate(0.5, 0.25, 0.75)
    table = Table(LABEL, LABEL, {LABEL: {LABEL: cell}, "muu": {LABEL: cell}}, plot, LABEL)
    return Result(LABEL, LABEL, {}, {"f1_at_5": Estimate(0.5, 0.25, 0.75)}, [table])


@pytest.mark.parametrize("plot", ["bars", "lines", "matrix", None])
def test_labels_stay_text(plot):
    page = as_html(result(plot))
    assert "<script" not in page
    assert "&lt;script&gt;" in page
    assert "http:" not in page and "https:" not in page
    assert ("<svg" in page) == bool(plot)
    assert "\x1b" not in as_text(result(plot))


def test_text_shows_each_metric_with_its_interval():
    assert "F1@5  0.500 (0.250–0.750)" in as_text(result(None))


def test_bars_are_as_long_as_their_scores():
    table = Table("", "", {"a": {"gold": 7, "f1": 0.25}, "b": {"gold": 9, "f1": 1.0}}, "bars")
    page = html.fromstring(as_html(Result("", "", {}, {}, [table])))
    short, full = (float(bar.get("width")) for bar in page.iter("rect"))
    assert short / full == pytest.approx(0.25, abs=0.001)
