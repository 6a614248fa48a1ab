import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from vihje import Analyzer
from vihje.encoders import open_encoder
from vihje.topics import classifier, legacy


@pytest.mark.parametrize("model", ["topics-adapted", "topics-zero-shot"])
def test_a_model_of_format_1_asks_for_minilm(model, tmp_path, monkeypatch):
    """The packaged encoder imitates MiniLM, so it stands in. test_released.py has the real one."""
    asked = set()
    for module in classifier, legacy:
        monkeypatch.setattr(module, "open_encoder", lambda n, _: asked.add(n) or open_encoder())
    with ZipFile(Path(__file__).parents[1] / "released" / "models-1.zip") as models:
        models.extractall(tmp_path, [name for name in models.namelist() if name.startswith(model)])
        case = json.loads(models.read("expected.json"))[model]
    found = Analyzer(only="topics", topics=tmp_path / model).batch(case["documents"])
    assert [d.topics[0].label for d in found] == [best["label"] for best, *_ in case["findings"]]
    assert asked == {legacy.MINILM}
