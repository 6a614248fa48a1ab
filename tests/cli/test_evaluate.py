import json
from pathlib import Path

from click.testing import CliRunner

from vihje.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"
GOLD, VOCABULARY = EXAMPLES / "indexed.tsv", EXAMPLES / "vocabulary.ttl"


def vihje(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_model_and_its_saved_predictions_score_the_same(tmp_path):
    model, saved = ["--subjects", VOCABULARY, "--language", "fi"], tmp_path / "saved.jsonl"
    vihje("analyze", GOLD, *model, "--only", "subjects", "--limit", 20, "-o", saved)
    direct = json.loads(vihje("eval", "subjects", GOLD, *model).stdout)
    assert 0.2 < direct["ndcg"] < 1
    scored = vihje("eval", "subjects", GOLD, "--predictions", saved, *model)
    assert direct == json.loads(scored.stdout)


def test_text_and_a_report(tmp_path):
    report = tmp_path / "new" / "report.html"
    scored = ["eval", "subjects", GOLD, "--predictions", GOLD]
    assert "1.000 (1.000–1.000)" in vihje(*scored, "--format", "text", "--report", report).stdout
    assert "<svg" in report.read_text(encoding="utf-8")


def test_a_report_cannot_overwrite_data(tmp_path):
    data = tmp_path / "gold.tsv"
    data.write_text("Kissa\t<http://x/a>\n")
    result = vihje("eval", "subjects", data, "--predictions", data, "--report", data)
    assert result.exit_code and "must end in .html" in result.stderr
    assert data.read_text().startswith("Kissa")


def test_compare_tunes_and_tests_methods_on_the_same_folds(tmp_path):
    result = vihje(
        *("compare", "subjects", GOLD, "--vocab", VOCABULARY, "--language", "fi", "--folds", 2),
        *("--method", "fusion", "--method", "fusion:epochs=1", "--tune", "--trials", 2),
        *("--report", tmp_path / "report.html"),
    )
    found = json.loads(result.stdout)
    means = {name: row["f1_at_5"] for name, row in found["methods"].items()}
    assert means[found["best"]] == max(means.values()) > 0.1
    ((other, test),) = found["against_the_best"].items()
    assert {other, found["best"]} == {"fusion", "fusion:epochs=1"}
    assert test["difference"] <= 0 <= test["p_value"] <= 1
    assert min(found["costs"]["fusion"].values()) > 0
    assert "rate=" in found["tuned_settings"]["fusion, fold 1"]["settings"]
    assert "epochs=" not in str(found["tuned_settings"].get("fusion:epochs=1, fold 1"))
    assert "Against the best" in (tmp_path / "report.html").read_text(encoding="utf-8")
