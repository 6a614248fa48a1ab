import csv
import io
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vihje.document import Subject
from vihje.errors import VihjeError
from vihje.formats import Columns, read
from vihje.formats.tables import read_tables

NEWS = [("a1", "Kissa kehrää, koira ei"), ("a2", 'Hän sanoi "hei"')]
CLEAN = 'id,text\na1,"Kissa kehrää, koira ei"\na2,"Hän sanoi ""hei"""\n'
GOLD = "Kissa kehrää\t<http://x/a> <http://x/b>\nSauna\t<http://x/c>\n"


def texts(path, **columns):
    return [(document.id, document.text) for document in read(path, columns=Columns(**columns))]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("id,text", " ID ,Teksti"),
        CLEAN.replace("\n", ",\n") + ",,\n\n",
        "Uutiset 2024\n\n" + CLEAN,
        "Text\n" + CLEAN,
        "sep=,\n" + CLEAN,
        "# Exported, today\n" + CLEAN,
        'id;text\na1;Kissa kehrää, koira ei\n\na2;"Hän sanoi ""hei"""',
        'text\tid\nKissa kehrää, koira ei\ta1\nHän sanoi "hei"\ta2\n',
        'id, text\na1, "Kissa kehrää, koira ei"\na2, "Hän sanoi ""hei"""\n',
    ],
)
@pytest.mark.parametrize("name", ["news.csv", "NEWS.TSV.GZ"])
def test_a_table_reads_the_same_however_it_was_saved(save, name, content):
    assert texts(save(name, content)) == NEWS


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], derandomize=True)
@given(
    cells=st.lists(st.text('aä ,;|\t"\n\r\u2028<'), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t|"),
)
def test_whatever_a_csv_writer_wrote_comes_back(save, cells, separator):
    rows = [(f"d{number}", cell) for number, cell in enumerate(cells)]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("id", "text"), *rows])
    assert texts(save("any.csv", file.getvalue())) == rows


def test_a_lone_column_keeps_its_commas(save):
    path = save("one.csv", 'text\nKissa, koira; hiiri\n"Kaksi\nriviä"\nViimeinen\n')
    assert texts(path) == [
        ("one.csv:2", "Kissa, koira; hiiri"),
        ("one.csv:3", "Kaksi\nriviä"),
        ("one.csv:5", "Viimeinen"),
    ]


def test_named_columns_are_joined_and_the_rest_is_metadata(save):
    path = save("b.csv", "id;Tunnus;Nimeke;Kuvaus;Pvm;Hylly\n1;k7;Sauna;Löyly;5.3.2024;A\n")
    [book] = read(path, columns=Columns(("nimeke", "Kuvaus"), "tunnus", "PVM"))
    assert (book.id, book.text) == ("k7", "Sauna\n\nLöyly")
    assert book.metadata == {"id_column": "1", "date": "2024-03-05", "Hylly": "A"}


def test_a_repeated_column_name_loses_neither_column(save):
    [document] = read(save("a.csv", "text,text,\nKissa,Koira,Hiiri\n"))
    assert (document.text, document.metadata) == ("Kissa", {"text 2": "Koira", "column 3": "Hiiri"})


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("Raportti\notsake;sisältö\na;b\n", {}, "'text'; the columns are 'otsake', 'sisältö'"),
        ("kind,body\ntext,Kissa\ntext,Koira\n", {}, "the columns are 'kind', 'body'"),
        (CLEAN, {"text": "body"}, "'body'; the columns are 'id', 'text'"),
        (CLEAN, {"id": "key"}, "'key'; the columns are 'id', 'text'"),
        ("", {}, "the file is empty"),
    ],
)
def test_a_table_that_does_not_fit_is_one_line_of_error(save, content, columns, message):
    with pytest.raises(VihjeError, match=rf"^[^\n]*bad\.csv[^\n]*{message}[^\n]*$"):
        texts(save("bad.csv", content), **columns)


def test_a_row_with_too_many_cells_spoils_only_itself(save):
    bad, good = read(save("a.csv", "id,text\n1,Kissa, koira\n2,Hiiri\n"))
    assert "line 2: there are 3 cells, but 2 columns" in bad.error
    assert (bad.id, bad.text, good.text) == ("a.csv:2", "", "Hiiri")


@pytest.mark.parametrize("rest", ["", 'sanoi "hei"\nja meni"\n'])
def test_an_unclosed_quote_spoils_only_its_row(save, rest):
    *bad, dog, mouse = read(save("a.csv", f'id,text\n1,"Kissa\n{rest}2,Koira\n3,"Hiiri, ei"\n'))
    assert bad and all("line 2: a quote opens a cell" in one.error for one in bad)
    assert (dog.text, mouse.text) == ("Koira", "Hiiri, ei")


def test_a_list_has_no_use_for_the_rows_after_a_broken_one(save):
    [table] = read_tables(save("a.csv", 'nimi,kood\n"A OÜ,1\nB AS,2\n'), {"nimi"}.__contains__)
    with pytest.raises(VihjeError, match="line 2: a quote opens a cell"):
        list(table.rows)


def test_a_stray_quote_in_a_tsv_swallows_no_rows(save):
    rows = [("1", '"Kissa'), ("2", "Koira"), ("3", '"Hei" hän sanoi'), ("4", "Hiiri")]
    assert texts(save("a.tsv", "id\ttext\n" + "".join(f"{n}\t{t}\n" for n, t in rows))) == rows


def test_a_cell_may_hold_a_thesis(save):
    thesis = "Sauna lämpiää.\n" * 20_000
    assert texts(save("a.csv", f'id,text\n1,"{thesis}"\n')) == [("1", thesis)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("gold.tsv", GOLD),
        ("gold.tsv.gz", "\ufeff" + GOLD.replace("\n", "\r\n\r\n")),
        ("gold.tsv", GOLD.replace("<", "").replace(">", "")),
        ("gold.tsv", "Kirjaston aineisto\n\n" + GOLD),
        ("gold.tsv", "text\tsubject_uris\n" + GOLD),
        ("gold.csv", "Text,Subject URIs\n" + GOLD.replace("\t", ",")),
        ("gold.csv", "text,subjects\nKissa kehrää,http://x/a; http://x/b\nSauna,http://x/c"),
    ],
)
def test_annif_corpora_bring_their_gold(save, name, content):
    assert [(document.text, document.subjects) for document in read(save(name, content))] == [
        ("Kissa kehrää", [Subject("http://x/a"), Subject("http://x/b")]),
        ("Sauna", [Subject("http://x/c")]),
    ]


def test_in_annifs_tsv_nothing_in_a_text_is_special(save):
    titles = ['"Kissa', "Kuva, teksti, ääni", "Teksti", '"Koira"', "a\tb", " väli ", 'Levy 12"']
    path = save("a.tsv", "".join(f"{title}\t<http://x/a>\n" for title in titles) + "Yksin\t\n")
    documents = list(read(path))
    assert [document.text for document in documents] == [*titles, "Yksin"]
    assert (documents[-1].id, documents[-1].subjects) == ("a.tsv:8", [])
    assert documents[0].subjects[0] is documents[1].subjects[0]


def test_a_workbook_gives_every_sheet_that_has_the_columns(workbook, caplog):
    path = workbook(
        Notes=[["Read me"]],
        Empty=[],
        Spring=[["Uutiset"], [], ["", "id", "text", "date"], ["", 104, "Kissa", date(2024, 3, 5)]],
        Autumn=[[], [], ["text"], ["Koira"]],
    )
    cat, dog = read(path)
    assert (cat.id, cat.text, cat.metadata) == ("104", "Kissa", {"date": "2024-03-05"})
    assert (dog.id, dog.text) == ("book.xlsx:Autumn:4", "Koira")
    assert "'Notes' is left out" in caplog.text and "Empty" not in caplog.text


def test_a_sheet_with_a_mistyped_column_is_an_error_among_the_documents(workbook):
    bad, good = read(
        workbook(Old=[["id", "txt"], [1, "Kissa"]], New=[["id", "text"], [2, "Koira"]])
    )
    assert "sheet 'Old': no column is called 'text'; the columns are 'id', 'txt'" in bad.error
    assert good.text == "Koira"


def test_a_list_may_ask_for_every_sheet(workbook):
    path = workbook(Suomi=[["nimi"], ["A Oy"]], Viro=[["B AS"]])
    tables = read_tables(path, {"nimi"}.__contains__, every_sheet=True)
    assert [(t.header, t.head) for t in tables] == [(["nimi"], [["A Oy"]]), ([], [["B AS"]])]


def test_lists_that_stand_side_by_side_are_stacked(save):
    path = save("a.csv", "nimi,kood,,Nimi,Kood\nA,1,,B,2\nC,3,,,\n")
    [table] = read_tables(path, {"nimi", "kood"}.__contains__)
    assert [[*table.record(*row).values()] for row in table.rows] == [
        ["A", "1"],
        ["B", "2"],
        ["C", "3"],
    ]


def test_a_repeated_column_of_a_list_is_named(save, caplog):
    read_tables(save("a.csv", "kood,nimi,nimi\n1,A,B\n"), {"nimi", "kood"}.__contains__)
    assert "several columns are called 'nimi'" in caplog.text


def test_two_stray_quotes_do_not_make_one_row_of_several(save):
    bad, *rest = read(
        save("a.csv", 'id,text\n1,"Kissa\n2,Koira\n3,Levy 12"\n4,"Yksi\nkaksi, kolme"\n')
    )
    assert "line 2: a quote opens a cell" in bad.error
    assert [document.text for document in rest] == ["Koira", 'Levy 12"', "Yksi\nkaksi, kolme"]


def test_a_broken_workbook_is_named(save):
    with pytest.raises(VihjeError, match=r"a\.xlsx: the workbook cannot be read"):
        texts(save("a.xlsx", "id,text"))


def test_other_readers_get_rows_with_their_line_numbers(save):
    path = save("register.csv", '\ufeffRegister\n\nnimi;kood\n"A; B OÜ";101\n\nC AS\n')
    [table] = read_tables(path, {"nimi"}.__contains__)
    assert [(line, table.record(line, cells)) for line, cells in table.rows] == [
        (4, {"nimi": "A; B OÜ", "kood": "101"}),
        (6, {"nimi": "C AS", "kood": ""}),
    ]
