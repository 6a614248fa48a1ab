import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from vihje.cli import main


@pytest.fixture
def vihje(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words, **more: CliRunner().invoke(main, [*map(str, words)], **more)


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_example_project(vihje, examples):
    result = vihje("analyze", examples / "articles", "--config", examples / "vihje.toml")
    assert result.exit_code == 0
    assert [record["language"] for record in records(result)] == ["et"] * 3 + ["fi"] * 3
    for layer in "subjects", "keywords", "topics", "names", "organisations":
        assert all(record[layer] for record in records(result))


def test_every_layer_with_its_packaged_model(vihje, examples):
    article = examples / "articles" / "fi-konkurssi.html"
    (record,) = records(vihje("analyze", article, "--config", examples / "vihje.toml"))
    sawmill = record["organisations"][0]
    assert (sawmill["code"], sawmill["sentiment"]["label"]) == ("9900002-2", "negative")
    assert sawmill["events"][0]["kind"] == "insolvency"
    assert record["topics"][0]["label"] == "talous"


def test_train_then_analyze_with_the_folders_config(vihje, examples, tmp_path):
    data, vocabulary = examples / "indexed.tsv", examples / "vocabulary.ttl"
    trained = vihje(
        "train", "subjects", data, "--vocab", vocabulary, "--out", "m", "--set", "epochs=3"
    )
    assert trained.exit_code == 0
    card = json.loads((tmp_path / "m" / "model.json").read_text(encoding="utf-8"))
    assert (card["settings"]["epochs"], card["trained_on"]) == (3, ["indexed.tsv"])
    (tmp_path / "vihje.toml").write_text('subjects = "m"\nonly = ["subjects"]\nlimit = 1')
    (record,) = records(vihje("analyze", input="Kirjasto on auki sunnuntaisin."))
    assert [subject["label"] for subject in record["subjects"]] == ["kirjastot"]


def test_one_broken_file_is_named_and_the_rest_go_on(vihje, tmp_path):
    for number in range(999):
        (tmp_path / f"{number}.txt").write_text("Kissa kehrää.", encoding="utf-8")
    (tmp_path / "5.pdf").write_bytes(b"%PDF-1.4 broken")
    result = vihje("analyze", ".", "--only", "keywords")
    assert (result.exit_code, len(records(result))) == (1, 1000)
    assert "5.pdf" in result.stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("analyze missing.txt --only keywords", "missing.txt"),
        ("analyze a.tsv --subjects missing", "missing: there is no such model or vocabulary"),
        ("analyze a.tsv -o a.tsv", "among the inputs"),
        ("train subjects a.tsv --out m", "needs --vocab"),
        ("train subjects a.tsv --out m --vocab v.tsv --teacher fast", "no use for --teacher"),
        ("train subjects a.tsv --out m --vocab v.tsv --set epoch=1", "Did you mean 'epochs'"),
        ("train subjects a.tsv --out m --vocab v.tsv --method best", "Choose from: fusion"),
        ("train subjects a.tsv --out a.tsv --vocab v.tsv", "is not a model"),
        ("train subjects a.tsv --out a.tsv/m --vocab v.tsv", "no folder can be written"),
        ("train subjects empty.tsv --out m --vocab v.tsv", "empty.tsv"),
        ("train keywords a.tsv --out m", "needs no training"),
    ],
)
def test_bad_input_gets_one_line(vihje, tmp_path, command, message):
    (tmp_path / "a.tsv").write_text("Kissa\t<http://x/a>\n")
    (tmp_path / "v.tsv").write_text("<http://x/a>\tkissat\n")
    (tmp_path / "empty.tsv").touch()
    result = vihje(*command.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


def test_completion(vihje):
    assert "_VIHJE_COMPLETE" in vihje("completion", "zsh").stdout
    typed = {"_VIHJE_COMPLETE": "bash_complete", "COMP_WORDS": "vihje train su", "COMP_CWORD": "2"}
    assert vihje(env=typed, prog_name="vihje").stdout == "plain,subjects\n"


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "vihje", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Examples:" in result.stdout
    assert "numpy" not in result.stderr


def test_the_suffix_of_the_output_overrides_the_configs_format(vihje, tmp_path):
    (tmp_path / "vihje.toml").write_text('only = "keywords"\nformat = "csv"')
    vihje("analyze", "-o", "out.jsonl", input="Kissa kehrää.")
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["keywords"][0]["text"] == "kissa"


def test_a_piped_table_is_not_taken_for_one_text(vihje):
    result = vihje("analyze", "--only", "keywords", "--text-column", "a", input="a,b\nKissa,1\n")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "Give a table as a file" in result.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux")  # noqa: PTH110
def test_a_full_disk_is_one_line():
    command = ["analyze", "--only", "keywords", "-o", "/dev/full"]
    result = CliRunner().invoke(main, command, input="Kissa kehrää.", catch_exceptions=False)
    assert (result.exit_code, result.stderr) == (1, "Error: No space left on device.\n")


def test_messages_carry_no_escape_codes_from_the_input(vihje):
    text = "Die Stadtbibliothek öffnet nach der Renovierung am Montag wieder."
    record = json.dumps({"id": "a\x1b[2Jb", "text": text})
    result = vihje("analyze", "--only", "keywords", input=record)
    assert "a\ufffd[2Jb: The text is in 'de'" in result.stderr
