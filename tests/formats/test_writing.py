import csv
import io
import os
import sys
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from vihje.document import (
    Document,
    Event,
    Evidence,
    Keyword,
    Link,
    Name,
    Organisation,
    Sentiment,
    Span,
    Subject,
    Topic,
)
from vihje.errors import VihjeError
from vihje.formats import read, sheets, write

MENTION = Span(0, 15, "Eesti Energiale")
FULL = Document(
    "Eesti Energiale määrati trahv.",
    "a1",
    "et",
    {"title": "=1+1", "date": "2024-03-05", "desk": "majandus"},
    topics=[Topic("majandus", 0.81)],
    subjects=[
        Subject(
            "http://x/7", "trahvid", 0.64, "34.1", Evidence([Span(24, 29, "trahv")], [], ["d9"])
        )
    ],
    keywords=[Keyword("trahv", 0.5), Keyword("määrama", 0.2)],
    names=[Name(0, 15, "Eesti Energiale", "Eesti Energia", 0.99, type="ORG")],
    organisations=[
        Organisation(
            "Eesti Energia AS",
            "10421629",
            0.97,
            [MENTION],
            [Link("Energia OÜ", "11", 0.02)],
            Sentiment("negative", 0.93),
        )
    ],
)
DOCUMENTS = [FULL, Document("Tyhjä", "a2", keywords=[]), Document("", "a3", error="a3: broken.")]


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz"])
def test_jsonl_can_be_read_back(tmp_path, name):
    write(DOCUMENTS, tmp_path / name)
    assert list(read(tmp_path / name)) == DOCUMENTS


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], derandomize=True)
@given(text=st.text() | st.text("a\n\r\x85\u2028\u2029"))
def test_any_text_is_one_line_of_jsonl(tmp_path, text):
    path = tmp_path / "out.jsonl"
    write([Document(text, "a")], path)
    assert len(path.read_text("utf-8").splitlines()) == 1
    assert list(read(path)) == [Document(text, "a")]


@pytest.mark.parametrize("name", [None, "text", "CSV"])
def test_a_pipe_gets_utf8_whatever_its_encoding(monkeypatch, name):
    pipe = io.TextIOWrapper(io.BytesIO(), "ascii")
    monkeypatch.setattr(sys, "stdout", pipe)
    write(DOCUMENTS, None, name)
    assert "määrama" in pipe.buffer.getvalue().decode()
    assert pipe.buffer.getvalue().startswith(b"{") == (name is None)


def test_csv_has_every_finding_and_every_document(tmp_path):
    write(DOCUMENTS, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["id"], row["layer"], row["label"]) for row in rows] == [
        ("a1", "topics", "majandus"),
        ("a1", "subjects", "trahvid"),
        ("a1", "keywords", "trahv"),
        ("a1", "keywords", "määrama"),
        ("a1", "names", "Eesti Energiale"),
        ("a1", "organisations", "Eesti Energia AS"),
        ("a2", "", ""),
        ("a3", "", ""),
    ]
    assert (rows[0]["title"], rows[0]["metadata"]) == ("'=1+1", '{"desk": "majandus"}')
    assert (rows[1]["evidence"], rows[4]["start"]) == ("trahv; d9", "0")
    assert rows[7]["error"] == "a3: broken."


def test_the_columns_of_the_first_release_keep_their_places(tmp_path):
    write([Document("Kissa.")], tmp_path / "a.csv")
    assert (
        (tmp_path / "a.csv")
        .read_text("utf-8")
        .startswith(
            "id,language,excerpt,layer,label,score,uri,notation,evidence,start,end,type,base,code,"
            "mentions,alternatives,sentiment,sentiment_score,title,date,url,metadata,error,"
        )
    )


def test_xlsx_keeps_text_as_text_and_goes_on_to_more_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "SHEET_ROWS", 6)
    path = tmp_path / "out.xlsx"
    write(DOCUMENTS, path)
    with CalamineWorkbook.from_path(path) as book:
        (header, *rows), (_, *more) = (
            book.get_sheet_by_index(n, load_merged_cells=False).to_python() for n in (0, 1)
        )
    last = dict(zip(header, rows[-1], strict=True))
    assert (last["title"], last["code"], last["score"]) == ("=1+1", "10421629", 0.97)
    assert [row[0] for row in more] == ["a2", "a3"]
    with zipfile.ZipFile(path) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_xlsx_holds_any_text(tmp_path):
    label = ' <a> & "b"\r\n\x01 _x0041_ 😀'
    write([Document("x", 2**60, keywords=[Keyword(label, 0.0)])], tmp_path / "out.xlsx")
    with CalamineWorkbook.from_path(tmp_path / "out.xlsx") as book:
        row = dict(
            zip(*book.get_sheet_by_index(0, load_merged_cells=False).to_python(), strict=True)
        )
    assert (row["id"], row["label"], row["score"]) == (str(2**60), label, 0)


@pytest.mark.parametrize("name", ["out.jsonl", "out.parquet", "out.csv", "out.xlsx", "out.txt"])
def test_a_run_that_stops_leaves_the_earlier_results(save, tmp_path, name):
    def interrupted():
        yield FULL
        raise KeyboardInterrupt

    path = save(name, "earlier")
    with pytest.raises(KeyboardInterrupt):
        write(interrupted(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


@pytest.mark.skipif(os.name == "nt", reason="file modes and links are POSIX's")
def test_a_private_file_stays_private_and_a_link_stays_a_link(save, tmp_path):
    path, link = save("out.jsonl", "earlier"), tmp_path / "latest.jsonl"
    path.chmod(0o600)
    link.symlink_to(path)
    write(DOCUMENTS, link)
    assert (path.stat().st_mode & 0o777, link.is_symlink()) == (0o600, True)
    assert list(read(path)) == DOCUMENTS


def test_a_bad_destination_is_named_before_any_work(tmp_path):
    with pytest.raises(VihjeError, match=r"out\.csv: it cannot be written"):
        write(DOCUMENTS, tmp_path / "nowhere" / "out.csv")
    with pytest.raises(VihjeError, match="Did you mean 'jsonl'"):
        write(DOCUMENTS, None, "json")


def test_the_text_view_shows_every_layer(capsys):
    write(DOCUMENTS, None, "text")
    shown = " ".join(capsys.readouterr().out.split())
    for part in [
        "a1 et · 2024-03-05 =1+1",
        "topics ━━━━━━━━── 0.81 majandus",
        "0.64 34.1 trahvid 7 ↳ in the text: trahv ↳ like: d9",
        "keywords trahv · määrama",
        "names ORG Eesti Energia",
        "Eesti Energia AS 10421629 ▼ negative 0.93 ↳ or: Energia OÜ (11)",
        "keywords none",
        "a3: broken.",
    ]:
        assert part in shown


def test_the_text_view_takes_nothing_for_markup_or_control(capsys):
    text = "[/bold] <script> :smile: \x1b[2J\x07\u202e"
    findings = {"subjects": [Subject(label=text)], "keywords": [Keyword(text)]}
    write([Document(text, text, error=text, **findings)], None, "text")
    shown = capsys.readouterr().out
    assert shown.count("[/bold] <script> :smile: ") == 5
    assert not set(shown) & set("\x1b\x07\u202e")


def test_events_and_what_the_title_names_are_shown_and_listed(capsys):
    mention, headline = Span(0, 2, "VR", field="title"), Span(0, 12, "VR irtisanoo", field="title")
    found = Organisation("VR", title_mentions=[mention], events=[Event("layoffs", 0.9, headline)])
    name = Name(0, 2, "VR", type="ORG", field="title")
    document = Document("Yhtiö", "a", names=[], title_names=[name], organisations=[found])
    write([document], None, "text")
    assert "names ORG VR organisations VR ↳ layoffs 0.90: VR irtisanoo" in " ".join(
        capsys.readouterr().out.split()
    )
    write([document], None, "csv")
    named, judged = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (named["field"], judged["title_mentions"], judged["events"]) == (
        "title",
        "VR",
        "layoffs",
    )


def test_csv_for_excel_has_a_byte_order_mark_and_no_formula_after_a_semicolon(tmp_path):
    write([Document("x;=1+1;y", "a")], tmp_path / "out.csv", "csv-bom")
    text = (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeffid,") and "x;'=1+1;y" in text
