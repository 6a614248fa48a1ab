"""Models that a release has stored open in every later one, and give the same findings.

`released/models-1.zip` was written by version 0.1.0, and must never be made anew. It holds a small
model of every method, the random encoder that some of them were trained on, and `expected.json`
with the documents that each model was given and what it found.
"""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from huggingface_hub import try_to_load_from_cache

from vihje import Analyzer
from vihje.layers import layers

MODELS = ZipFile(Path(__file__).parent / "released" / "models-1.zip")
EXPECTED = json.loads(MODELS.read("expected.json"))
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ON_MINILM = "topics-adapted", "topics-zero-shot"  # 0.1.0 could train these on no other encoder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    MODELS.extractall(folder := tmp_path_factory.mktemp("released"))
    return folder


def assert_holds(found, expected, tolerance):
    """A finding may have gained keys, and int8 sums differ a little between processors."""
    if isinstance(expected, dict):
        for key, part in expected.items():
            assert_holds(found[key], part, tolerance)
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            assert_holds(one, other, tolerance)
    else:
        assert found == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("model", EXPECTED)
def test_a_stored_model_gives_what_it_always_gave(model, folder, monkeypatch):
    if model in ON_MINILM and not try_to_load_from_cache(MINILM, "model.safetensors"):
        pytest.skip("MiniLM has not been downloaded")
    monkeypatch.chdir(folder)
    case = EXPECTED[model]
    layer = layers()[case["layer"]]
    results = Analyzer(only=layer.name, **{layer.sources[0]: model}).batch(case["documents"])
    assert not any(result.error for result in results)
    found = [result.to_record()[layer.record_field] for result in results]
    # A register's scores come from the packaged scorer, which is fitted anew for each release.
    assert_holds(found, case["findings"], 0.05 if layer.name == "organisations" else 0.01)
