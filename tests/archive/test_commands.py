import codecs
import csv
import json

import pytest
from click.testing import CliRunner

from vihje.archive import Archive, Place
from vihje.cli import main


@pytest.fixture
def run(examples, tmp_path, monkeypatch):
    """In a folder whose archive has the example news, analysed as the example project says."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments):
        return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)

    options = "--names", "rules", "--register", examples / "register.csv", "--archive", "news.db"
    done = invoke("analyze", examples / "news.jsonl", "--only", "organisations", *options)
    assert done.exit_code == 0
    return invoke


def test_search_shows_a_page_or_exports_everything(run):
    assert "Kastemaa Piim AS" in run("search", "news.db", "juustule", "--format", "text").stdout
    page = json.loads(run("search", "news.db", "--limit", 2, "--format", "json").stdout)
    records = run("search", "news.db").stdout.splitlines()
    assert (len(page["hits"]), page["total"]) == (2, len(records))
    assert "among the inputs" in run("search", "news.db", "-o", "news.db").stderr


def test_a_sheet_has_a_row_for_each_story(run, tmp_path):
    Archive("news.db").add({"text": "=1+1 on kaksi, älä väitä muuta."})
    assert run("search", "news.db", "--stories", "-o", "stories.csv").exit_code == 0
    assert (tmp_path / "stories.csv").read_bytes().startswith(codecs.BOM_UTF8)
    with (tmp_path / "stories.csv").open(encoding="utf-8-sig", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    assert len(texts) == Archive("news.db").search().total
    assert "'=1+1 on kaksi, älä väitä muuta." in texts


def test_the_only_project_with_decisions_needs_no_naming(run):
    Archive("news.db", project="books").decide_subject(1, "urn:a", True)
    assert "urn:a" in run("archive", "decisions", "news.db").stdout
    Archive("news.db", project="maps").decide_subject(1, "urn:b", True)
    assert "books, maps. Add --project" in run("archive", "decisions", "news.db").stderr
    assert "urn:b" in run("archive", "decisions", "news.db", "--project", "maps").stdout


def test_decisions_are_exported_and_documents_deleted(run):
    Archive("news.db").decide_sentiment(1, Place(0), "positive")
    record = json.loads(run("archive", "decisions", "news.db", "--layer", "sentiment").stdout)
    assert [one["sentiment"]["label"] for one in record["organisations"]] == ["positive"]
    said = run("archive", "decisions", "news.db").stderr
    assert "0 exported with decisions on subjects. --layer sentiment has 1." in said
    assert run("archive", "delete", "news.db", 1, 2).exit_code == 0
    assert "no document 1" in run("archive", "delete", "news.db", 1).stderr


def test_the_digest_is_a_page_and_names_unknown_clients(run, examples, tmp_path):
    Archive("news.db").decide_sentiment(1, Place(0), "negative")
    (tmp_path / "clients.txt").write_text("Kastemaa Piim\nOlematu OÜ\n", encoding="utf-8")
    command = "digest", "news.db", "--watch", "clients.txt", "--no-troubles"
    result = run(*command, "--register", examples / "register.csv")
    assert result.stdout.startswith("<!doctype html>")
    assert '<li class="bad"><b>1</b>' in result.stdout
    assert "line 2, Olematu OÜ: not in the register" in result.stderr
    assert run(*command, "--since", "2999-01-01 08:00", "--format", "jsonl").stdout == ""
    assert "Write it as 24h" in run(*command, "--since", "24").stderr
