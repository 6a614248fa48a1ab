import csv
from dataclasses import replace

import pytest

from vihje.document import Document, Subject
from vihje.errors import VihjeError
from vihje.formats import Cataloguing, Columns, read, write
from vihje.formats.corpus import Corpus
from vihje.vocabulary import Concept, Vocabulary

YSO = "http://www.yso.fi/onto/yso/"
OAI = """<OAI-PMH xmlns="o" xmlns:d="d" xmlns:kk="k"><ListRecords>
<record><header status="deleted"><identifier>oai:x:0</identifier></header></record>
<record><header><identifier>oai:x:1</identifier></header><metadata>{}</metadata></record>
</ListRecords></OAI-PMH>"""
SIMPLE = """<d:dc><d:title>Sauna</d:title><d:description>Löyly.</d:description><d:date>2024</d:date>
<d:subject>saunat</d:subject><d:language>fin</d:language></d:dc>"""
FIELDS = [
    ('element="title"', "Sauna"),
    ('element="description" qualifier="abstract" language="en"', "Steam."),
    ('element="description" qualifier="abstract" language="fi"', "Löyly."),
    ('element="date" qualifier="issued"', "2024"),
    ('element="language" qualifier="iso"', "fi"),
    ('element="subject"', "oma avainsana"),
    ('element="subject" qualifier="yso"', "saunat"),
]
KK = "".join(f'<kk:field {name} value="{value}"/>' for name, value in FIELDS)
DIM = "".join(f"<d:field {name}>{value}</d:field>" for name, value in FIELDS)
QUALIFIED = """<qualifieddc><title>Sauna</title><abstract xml:lang="fi">Löyly.</abstract>
<subject>steam</subject><subject type="ysa">saunat</subject><issued>2024</issued></qualifieddc>"""
EXPORT = f"""id,collection,dc.title[fi],dc.description.abstract[fi],dc.subject.yso[fi],dc.type
u1,1/2,=Sauna,"Löyly, kuuma.",saunat||kiukaat::{YSO}p2::600,gradu||opinnäyte
u2,1/2,Avanto,,,
"""


@pytest.mark.parametrize(
    "record", [SIMPLE, QUALIFIED, f"<kk:metadata>{KK}</kk:metadata>", f"<d:dim>{DIM}</d:dim>"]
)
def test_every_dialect_gives_its_text_and_gold(save, record):
    [document] = read(save("a.xml", OAI.format(record)))
    assert (document.id, document.text) == ("oai:x:1", "Sauna\n\nLöyly.")
    assert (document.title, document.metadata["date"]) == ("Sauna", "2024")
    assert [subject.label for subject in document.subjects] == ["saunat"]


def test_a_broken_record_spoils_no_other_and_entities_of_html_are_read(save):
    records = QUALIFIED.replace("Sauna", "S & L") + QUALIFIED.replace("ö", "&ouml;")
    broken, whole = read(save("a.xml", f"<all>{records}</all>"))
    assert "line 1: the record's XML is broken" in broken.error
    assert (whole.id, whole.text) == ("a.xml:2", "Sauna\n\nLöyly.")


def test_dspaces_csv_needs_no_options_but_heeds_them(save):
    path = save("a.csv", EXPORT)
    sauna, hole = read(path)
    assert (sauna.id, sauna.text, hole.text) == ("u1", "=Sauna\n\nLöyly, kuuma.", "Avanto")
    assert [(s.uri, s.label) for s in sauna.subjects] == [(None, "saunat"), (YSO + "p2", "kiukaat")]
    sauna, _ = Corpus.of(path, "subjects", Columns("dc.title[fi]", gold="dc.type"))
    assert (sauna.text, [s.label for s in sauna.subjects]) == ("=Sauna", ["gradu", "opinnäyte"])


def test_dspaces_csv_is_written_back_with_new_subjects(save, tmp_path):
    labels = {"p1": "saunat", "p2": "kiukaat", "p3": "talviuinti"}
    yso = Vocabulary.of(Concept(YSO + number, {"fi": label}) for number, label in labels.items())
    found = [Subject(YSO + "p1", score=0.9), Subject(YSO + "p3", score=0.6)]
    found += [Subject("http://x/a", "oma"), Subject(YSO + "p2", score=0.1)]
    sauna, hole = (replace(d, subjects=found, language="fi") for d in read(save("a.csv", EXPORT)))
    sauna = replace(sauna, rejected_subjects=[Subject(YSO + "p2")])
    write([sauna, hole], tmp_path / "b.csv", "dspace", Cataloguing([yso]))
    header, *rows = csv.reader((tmp_path / "b.csv").read_text(encoding="utf-8").splitlines())
    assert header == [*EXPORT.split()[0].split(","), "dc.subject[fi]"]
    assert rows == [
        ["u1", "1/2", "=Sauna", "Löyly, kuuma.", "saunat||talviuinti", "gradu||opinnäyte", "oma"],
        ["u2", "1/2", "Avanto", "", "saunat||talviuinti", "", "oma"],
    ]


def test_what_would_delete_metadata_on_import_is_refused(save, tmp_path):
    paths = save("a.csv", EXPORT), save("b.csv", "id,dc.title\nu3,Vasta\n")
    for documents in read(paths), read(paths[::-1]):
        with pytest.raises(VihjeError, match="one export at a time"):
            write(documents, tmp_path / "out.csv", "dspace")
    with pytest.raises(VihjeError, match="not a row of DSpace"):
        write([Document("Sauna")], tmp_path / "out.csv", "dspace")
