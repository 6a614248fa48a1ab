"""A model that a release has stored must open in every later one. Never train `format-1` anew."""

from pathlib import Path

import pytest


def test_a_model_in_format_1_gives_what_it_always_gave(suggest):
    text = "Yhtiö rakentaa rannikolle voimaloita, jotka tuottavat sähköä."
    found = suggest(Path(__file__).with_name("format-1"), text, limit=3)
    expected = {"yritykset": 0.678, "sähkö": 0.652, "tuulivoima": 0.334}
    assert {subject.label: subject.score for subject in found} == pytest.approx(expected, abs=0.005)
