import pytest
from click.testing import CliRunner

from vihje.cli import main

IOB = "-DOCSTART-\tO\n\nAnna\tB-PER\n5.\tO\n\nOulu\tB-LOC\n\n"


def convert(source, form, target):
    return CliRunner().invoke(main, ["convert", str(source), "--to", form, "-o", str(target)])


def test_given_tokens_survive_records(tmp_path):
    (tmp_path / "a.tsv").write_text(IOB)
    convert(tmp_path / "a.tsv", "jsonl", tmp_path / "b.jsonl")
    convert(tmp_path / "b.jsonl", "iob2", tmp_path / "c.tsv")
    assert (tmp_path / "c.tsv").read_text() == IOB


def test_brat_is_never_written_over_its_own_texts(tmp_path):
    (tmp_path / "a.txt").write_text("Kissa")
    assert "holds input" in convert(tmp_path / "a.txt", "brat", tmp_path).output


def test_the_input_is_never_overwritten(tmp_path):
    (tmp_path / "a.tsv").write_text(IOB)
    assert "among the inputs" in convert(tmp_path / "a.tsv", "jsonl", tmp_path / "a.tsv").output
    assert (tmp_path / "a.tsv").read_text() == IOB


@pytest.mark.parametrize(
    ("given", "output"),
    [("a.ann", "a.txt"), ("a.txt", "a.ann"), ("a.txt", "a.tsv"), (".", "b.tsv")],
)
def test_nothing_that_is_read_is_overwritten(tmp_path, monkeypatch, given, output):
    monkeypatch.chdir(tmp_path)
    files = {"a.txt": "Tartu", "a.ann": "T1\tLOC 0 5\tTartu\n", "a.tsv": "<http://x/a>\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = CliRunner().invoke(main, ["convert", given, "--to", "iob2", "-o", output])
    assert "among the inputs" in result.output
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files
