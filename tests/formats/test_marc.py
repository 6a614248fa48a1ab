import gzip
import io
import json
import pickle
from dataclasses import replace
from pathlib import Path

import pymarc
import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vihje.cli import main
from vihje.document import Document, Subject
from vihje.errors import VihjeError
from vihje.formats import Cataloguing, read, write
from vihje.formats.marc.writing import aleph_fields
from vihje.formats.writing import catalogue_format
from vihje.vocabulary import Concept, Vocabulary, read_vocabulary

YSO, X = "http://www.yso.fi/onto/yso/", "http://x/"
SLIM = "http://www.loc.gov/MARC21/slim"
BOOK = (
    "001 b1",
    f"008 {'|' * 35}fin||",
    "245 10$aSään ääriltä :$bmyrskyt /$cMaija Meikäläinen.",
    "520   $aTuuli yltyy.",
    f"650  7$asää$2yso/fin$0{YSO}p1",
    "700 1 $aMeikäläinen, Maija",
    "CAT   $aloader",
)
STORMS = Subject(YSO + "p2", "äkilliset myrskyt", 0.9)
AI = "$7(dpenmw)AI"
YKL, SLM = "http://urn.fi/URN:NBN:fi:au:ykl:", "http://urn.fi/URN:NBN:fi:au:slm:"
EMS = "https://ems.elnet.ee/id/EMS"
both = pytest.mark.parametrize("name", ["in.mrc", "in.xml"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def record(*lines):
    made = pymarc.Record(leader="00000nam a2200000 i 4500")
    for line in lines:
        head, *parts = line[4:].split("$")
        subfields = [pymarc.Subfield(part[0], part[1:]) for part in parts]
        indicators = pymarc.Indicators(*head) if parts else None
        made.add_field(pymarc.Field(line[:3], indicators, subfields, head))
    return made


def xml(*lines):
    return pymarc.record_to_xml(record(*lines)).decode()


def save(name, *books):
    collection = f'<collection xmlns="{SLIM}">\n' + "".join(f"{xml(*book)}\n" for book in books)
    iso = b"".join(record(*book).as_marc() for book in books)
    Path(name).write_bytes(iso if name.endswith("mrc") else f"{collection}</collection>".encode())
    return name


def lines_in(name):
    """Each record of a file as pymarc reads it."""
    data = Path(name).read_bytes()
    is_iso = name.endswith("mrc")
    found = pymarc.MARCReader(data) if is_iso else pymarc.parse_xml_to_array(io.BytesIO(data), True)

    def line(field):
        parts = "".join(f"${code}{value}" for code, value in field.subfields)
        return f"{field.tag} {field.data or ''.join(field.indicators) + parts}"

    return [[*map(line, each.fields)] for each in found]


def suggest(source, output, *subjects, **cataloguing):
    documents = (replace(document, subjects=list(subjects)) for document in read(source))
    write(documents, output, cataloguing=Cataloguing(**cataloguing))
    return output


def added(name):
    return [
        line.removesuffix(AI) for line in lines_in(name)[0] if "$8" in line and line[:3] != "883"
    ]


EXPECTED = Document(
    "Sään ääriltä : myrskyt\n\nTuuli yltyy.",
    "b1",
    "fi",
    {"title": "Sään ääriltä : myrskyt"},
    subjects=[Subject(YSO + "p1", "sää", source="yso")],
)


@both
def test_a_record_is_a_document_whose_output_shows_no_marc(name):
    [document] = read(save(name, BOOK))
    assert document == EXPECTED
    assert document.to_record() == EXPECTED.to_record()
    assert pickle.loads(pickle.dumps(document)).original == document.original != None  # noqa: E711


PREFIXED = xml(*BOOK).replace("<", "<m:").replace("<m:/", "</m:")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        xml(*BOOK),
        f"<!-- <rss> -->\r\n<collection><!-- {xml('001 old')} -->{xml(*BOOK)}</collection>",
        f"""<OAI-PMH xmlns="o" xmlns:m="{SLIM}" xmlns:xsi="s"><ListRecords>
        <record><header status="deleted"/></record><record><header/><metadata>
        {PREFIXED.replace("<m:record>", '<m:record  xsi:schemaLocation="s">')}
        </metadata></record></ListRecords></OAI-PMH>""",
        f"""<z:searchRetrieveResponse xmlns:z="z"><z:records><z:record><z:recordData>
        {xml(*BOOK)}</z:recordData></z:record></z:records></z:searchRetrieveResponse>""",
    ],
    ids=["bare", "comments", "oai", "sru"],
)
def test_marcxml_as_it_is_handed_out(text, encoding):
    Path("in.xml.gz").write_bytes(gzip.compress(text.encode(encoding)))
    assert list(read("in.xml.gz")) == [EXPECTED]
    assert lines_in(suggest("in.xml.gz", "out.xml")) == [list(BOOK)]


def test_a_wrong_leader_and_line_ends_between_records_do_no_harm():
    data = record(*BOOK).as_marc()
    Path("in.mrc").write_bytes(b"\xef\xbb\xbf" + (data[:9] + b" " + data[10:] + b"\r\n") * 2)
    assert list(read("in.mrc")) == [EXPECTED] * 2


def test_marc8_stays_marc8():
    data = record(*(line.replace("ä", "~a") for line in BOOK)).as_marc()
    Path("in.mrc").write_bytes(data[:9] + b" " + data[10:].replace(b"~", b"\xe8"))
    assert list(read("in.mrc")) == [EXPECTED]
    suggest("in.mrc", "out.mrc", STORMS, Subject(X + "a", "õ ø š ŋ", 1))
    assert b"S\xe8a\xe8an" in Path("out.mrc").read_bytes()
    assert [line.split("$")[2] for line in added("out.mrc")] == [
        f"a{STORMS.label}",
        "aõ ø š &#x014B;",
    ]


def test_latin1_is_not_misread_as_marc8():
    data = record("245 00$aS~~n ~~rilt~").as_marc()
    Path("in.mrc").write_bytes(data[:9] + b" " + data[10:].replace(b"~", b"\xe4"))
    assert "Latin-1" in next(read("in.mrc")).error


def test_gold_is_what_a_person_chose():
    headings = (
        f"650  7$aa$0(FI-X)12$0(uri){X}a.",
        f"650  7$aa på svenska$0{X}a",
        f"651  7$aTurku$0{X}turku",
        "650  7$akissat.$2ysa",
        "650  7$akoirat$xhistoria$2ysa",
        "650  0$aArt.",
        f"650  7$81\\p$amachine$0{X}machine",
        f"650  7$82\\p$aassisted$0{X}assisted",
        f"650  7$aai$0{X}ai$7(dpenmw)AI",
        f"655  7$aromaanit$0{X}genre",
        "883 0 $81\\p$aa program",
        "883 1 $82\\p$aa program",
    )
    [document] = read(save("in.mrc", headings))
    names = [subject.uri or subject.label for subject in document.subjects]
    assert names == [X + "a", X + "turku", "kissat", X + "assisted", X + "genre"]
    assert document.metadata["unreviewed_subjects"] == [X + "machine", X + "ai"]


@pytest.mark.parametrize(
    ("lines", "language"),
    [([f"008 {' ' * 35}mul", "041 1 $aestfin$hger"], "et"), (["008 short"], None)],
)
def test_language(lines, language):
    assert next(read(save("in.xml", lines))).language == language


@both
@pytest.mark.parametrize("output", ["out.mrc", "out.xml"])
def test_sure_suggestions_are_added_once_and_all_else_stays(name, output):
    subjects = STORMS, Subject(YSO + "p1", "ilma", 0.8), Subject(YSO + "p3", "tuuli", 0.49)
    [lines] = lines_in(suggest(save(name, BOOK), output, *subjects))
    assert lines.pop(7).startswith("883 0 $81\\p$aVihje$c0.90$d20")
    assert lines.pop(5) == f"650  7$81\\p$a{STORMS.label}$2yso/fin$0{STORMS.uri}{AI}"
    assert lines == list(BOOK)
    assert [d.subjects for d in read(output)] == [EXPECTED.subjects]
    assert Path(suggest(output, f"re{output}", *subjects)).read_bytes() == Path(output).read_bytes()


def test_the_vocabulary_tells_places_and_headings_under_other_names():
    vocabulary = Vocabulary.of([
        Concept(X + "turku", {"fi": "Turku"}, schemes=[X + "places"]),
        Concept(X + "cat", {"fi": "kissat", "sv": "katter"}),
        Concept(X + "hound", deprecated=True, replaced_by=[X + "dog"]),
        Concept(X + "dog", {"fi": "koirat"}),
        Concept(YSO + "p94426", {"": "Suomi"}),
    ])  # fmt: skip
    book = *BOOK, "650  4$aKatter.", f"650  7$81.1\\x$ahurtat$0{X}hound"
    subjects = [Subject(c.uri, c.label("fi"), 1) for c in vocabulary if not c.deprecated]
    subjects += [Subject("http://urn.fi/URN:NBN:fi:au:ykl:55", "Geologia", 1, "55")]
    assert added(
        suggest(save("in.xml", book), "out.xml", *subjects, vocabularies=[vocabulary])
    ) == [
        "084   $84\\p$a55$2ykl$0http://urn.fi/URN:NBN:fi:au:ykl:55",
        book[-1],
        f"651  7$82\\p$aSuomi$2yso/fin$0{YSO}p94426",
        f"651  7$83\\p$aTurku$2local$0{X}turku",
    ]


def test_alephs_own_control_fields_survive():
    field = '<controlfield tag="FMT">BK</controlfield>'
    Path("in.xml").write_text(xml(*BOOK).replace("</leader>", f"</leader>{field}"))
    assert field in Path(suggest("in.xml", "out.xml", STORMS)).read_text(encoding="utf-8")
    assert b"\x1eBK\x1e" in Path(suggest("in.xml", "out.mrc", STORMS)).read_bytes()


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("in.mrc", b"r1kk1 longer"),
        ("in.mrc", b"r\xffkk1"),
        ("in.xml", b"r1kk1 & --"),
        ("in.xml", b"r1kk1\x1b"),
        ("in.xml", b"r1kk1" + b"<a>" * 5000),
    ],
    ids=range(5),
)
def test_a_broken_record_is_named_and_kept_while_the_rest_go_on(name, fault):
    save(name, BOOK, ["245 00$ar1kk1"], BOOK)
    Path(name).write_bytes(Path(name).read_bytes().replace(b"r1kk1", fault))
    first, broken, last = read(name)
    assert first == last == EXPECTED
    assert broken.error.startswith(("in.mrc, record 2: ", "in.xml, line 3: "))
    assert b"kk1" in Path(suggest(name, "out" + name[2:], STORMS)).read_bytes()
    assert len(lines_in(suggest(name, "other.xml", STORMS))) == 2


@both
@pytest.mark.parametrize("lost", [5, 60])
def test_a_file_that_is_cut_short_says_so(name, lost):
    data = Path(save(name, BOOK, BOOK)).read_bytes()
    Path(name).write_bytes(data[:-lost])
    first, *_, last = read(name)
    assert first == EXPECTED and "cut short" in last.error


def test_entities_are_never_expanded():
    Path("secret").write_text("salaisuus")
    text = '<!DOCTYPE record [<!ENTITY e SYSTEM "secret">]>' + xml("245 00$aENTITY")
    Path("in.xml").write_text(text.replace(">ENTITY", ">&e;"))
    assert [(d.text, "XML is broken" in d.error) for d in read("in.xml")] == [("", True)]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("a.mrc", "", "empty"), ("a.mrc", "=LDR  00000nam", "not MARC"), ("a.xml", "<a/>", "no MARC")],
)
def test_other_files_are_refused(name, text, message):
    Path(name).write_text(text)
    with pytest.raises(VihjeError, match=message):
        list(read(name))


def test_what_a_format_cannot_hold_leaves_no_file():
    with pytest.raises(VihjeError, match=r"b1: .* too long for ISO 2709"):
        suggest(save("in.xml", [*BOOK, "505 0 $a" + "ä" * 5000]), "out.mrc")
    with pytest.raises(VihjeError, match="not a MARC record"):
        write([Document("Kissat kehräävät.")], "out.mrc")
    assert not Path("out.mrc").exists()


def test_a_full_record_goes_through_unchanged(caplog):
    room = 99_990 - len(record(*BOOK, *["500   $a" + "a" * 9000] * 11).as_marc())
    save("in.mrc", [*BOOK, *["500   $a" + "a" * 9000] * 11, "500   $a" + "a" * (room - 17)])
    assert Path(suggest("in.mrc", "out.mrc", STORMS)).read_bytes() == Path("in.mrc").read_bytes()
    assert "no headings were added" in caplog.text


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["in.mrc", "in.xml"]), st.floats(0, 1), st.binary(max_size=2))
def test_damage_to_one_record_never_harms_the_others(name, share, damage):
    data = Path(save(name, BOOK, BOOK, BOOK)).read_bytes()
    at = int(len(data) * (0.4 + share / 5))
    damage = damage if name == "in.mrc" else damage.decode("ascii", "ignore").encode()
    Path(name).write_bytes(data[:at] + damage + data[at + 1 :])
    documents = list(read(suggest(name, "out" + name[2:], STORMS)))
    assert {(d.text, *d.subjects) for d in (documents[0], documents[-1])} == {
        (EXPECTED.text, *EXPECTED.subjects)
    }


def test_from_a_catalogue_to_a_model_and_back(examples):
    def vihje(line):
        result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    books = [
        [BOOK[1], f"245 00$a{d.text}", *(f"650  7$0{subject.uri}" for subject in d.subjects)]
        for d in read(examples / "indexed.tsv")
    ]
    save("old.mrc", *books)
    save("new.xml", [BOOK[1], "245 00$aTuulivoima ja tuulivoimalat"])
    Path("v.ttl").write_bytes((examples / "vocabulary.ttl").read_bytes())
    vihje("train subjects old.mrc --vocab v.ttl --out model")
    assert json.loads(vihje("eval subjects old.mrc --subjects model --format json"))
    vihje("analyze new.xml --subjects model -o sure.xml")
    vihje("analyze new.xml --subjects model --threshold 0 --marc-source own -o all.mrc")
    assert len(added("sure.xml")) < len(added("all.mrc"))
    assert added("all.mrc")[0].endswith("$atuulivoima$2own$0http://example.org/wind-power")


VOCABULARIES = [
    Vocabulary.of([
        Concept(YSO + "p1", {"fi": "metsästys", "sv": "jakt", "en": "hunting"}),
        Concept(YSO + "p2", {"fi": "runot"}),
        Concept(YSO + "p7", {"fi": "1990-luku"}, schemes=[YSO + "aika"]),
    ]),
    Vocabulary.of([
        Concept(YKL + "67.3", {"fi": "Metsästys"}, notation="67.3"),
        Concept(YKL + "84.2", {"fi": "Romaanit"}, notation="84.2"),
    ]),
    Vocabulary.of([Concept(SLM + "s1", {"fi": "runot", "sv": "dikter"})]),
    Vocabulary.of([Concept(EMS + "1", {"": "jaht"}), Concept(EMS + "2", {"": "Läti (riik)"})]),
]  # fmt: skip
EVERYTHING = [Subject(c.uri, c.label("en"), 0.9, c.notation) for v in VOCABULARIES for c in v]


def test_each_vocabulary_has_its_own_gold():
    headings = (
        "084   $a84.2$2ykl",
        "084   $aMetsästys$2ykl",
        "650  7$ametsästys$2kaunokki",
        "648  7$a1990-luku$2ysa",
        "655  7$arunot$2slm/fin",
        "650  4$ajaht",
        f"650  7$auusi$2yso/fin$0{YSO}p999",
    )
    [document] = read(save("in.xml", headings))
    gold = [[v.uris[row] for s in document.subjects for row in v.resolve(s)] for v in VOCABULARIES]
    assert gold == [[YSO + "p7"], [YKL + "84.2"], [SLM + "s1"], [EMS + "1"]]
    assert [s.label for s in document.subjects if VOCABULARIES[0].covers(s)] == [
        "1990-luku",
        "uusi",
    ]


def test_each_vocabulary_is_written_to_its_own_field_in_the_language_of_cataloguing():
    save("in.xml", [f"008 {' ' * 35}eng", "040   $bswe", "245 00$aHunting"])
    found = added(suggest("in.xml", "out.xml", *EVERYTHING, vocabularies=VOCABULARIES))
    assert [line[:6] + line.partition("\\p")[2] for line in found] == [
        f"084   $a67.3$2ykl$0{YKL}67.3",
        f"648  7$a1990-luku$2yso/fin$0{YSO}p7",
        f"650  7$ajakt$2yso/swe$0{YSO}p1",
        f"650  7$arunot$2yso/fin$0{YSO}p2",
        f"650  4$ajaht$0{EMS}1",
        f"651  4$aLäti (riik)$0{EMS}2",
        f"655  7$adikter$2slm/swe$0{SLM}s1",
    ]


def test_a_classified_record_gets_no_second_class():
    save("in.xml", [*BOOK, "084   $a99.1$2ykl"])
    assert not added(suggest("in.xml", "out.xml", Subject(YKL + "67.3", "Metsästys", 1, "67.3")))


@pytest.mark.parametrize("name", ["a.mrc", "a.xml", "a.alephseq"])
def test_a_persons_decisions_replace_the_machines_headings(name):
    guesses = [Subject(YSO + f"p{n}", f"aihe {n}", 0.9) for n in (2, 3, 4)]
    [document] = read(suggest(save("in.xml", ["001 7", *BOOK[1:]]), name, *guesses))
    accepted = [replace(guesses[0], score=None), Subject(YSO + "p5", "oma")]
    rejected = [guesses[1], Subject(YSO + "p1")]
    reviewed = replace(document, subjects=accepted, rejected_subjects=rejected)
    write([reviewed], "reviewed" + name, catalogue_format(document))
    [lines] = lines_in(suggest("reviewed" + name, "out.xml"))
    assert [line.partition("$d")[0] for line in lines if line[:3] in ("650", "883")] == [
        BOOK[4],
        f"650  7$83\\p$aaihe 4$2yso/fin$0{YSO}p4{AI}",
        f"650  7$aaihe 2$2yso/fin$0{YSO}p2",
        f"650  7$aoma$2yso/fin$0{YSO}p5",
        "883 0 $83\\p$aVihje$c0.90",
    ]


def test_accepted_subjects_as_lines_for_aleph():
    document = Document("", subjects=[Subject(SLM + "s1"), Subject(YSO + "p1")])
    assert aleph_fields(document, Cataloguing(VOCABULARIES)).splitlines() == [
        f"650 7 L $$ametsästys$$2yso/fin$$0{YSO}p1",
        f"655 7 L $$arunot$$2slm/fin$$0{SLM}s1",
    ]


def test_aleph_sequential_is_read_and_stays_as_it_was():
    text = f"""000000007 FMT   L BK
000000007 LDR   L ^^^^^nam^a22^^^^^^i^4500
000000007 001   L 000000007
000000007 008   L {"^" * 35}fin||
000000007 24510 L $$aSään ääriltä /$$cMaija
000000007 650 7 L $$asää$$2yso/fin$$0{YSO}p1$$9FENNI<KEEP>
000000008 rikki
"""
    Path("in.alephseq").write_bytes(text.replace("\n", "\r\n").encode())
    book, broken = read("in.alephseq")
    assert (book.id, book.text, book.language) == ("000000007", "Sään ääriltä", "fi")
    assert book.subjects == EXPECTED.subjects
    assert "in.alephseq, line 7" in broken.error
    assert Path(suggest("in.alephseq", "out.alephseq")).read_text(encoding="utf-8") == text


def test_contents_keywords_and_notes_are_text():
    lines = "245 00$aMatka", "500   $aHuomautus", "505 0 $aPesä -- Hunaja", "653   $avaha$aparvi"
    assert (
        next(read(save("in.xml", lines))).text
        == "Matka\n\nPesä -- Hunaja\n\nvaha, parvi\n\nHuomautus"
    )


def test_a_foreign_books_summary_tells_its_own_language():
    german = f"008 {' ' * 35}ger", "040   $bfin", "245 00$aWälder"
    documents = read(save("in.xml", german, [*german, "520   $aKirja kertoo metsistä."]))
    assert [document.language for document in documents] == ["ger", None]


def test_a_trimmed_leader_does_no_harm():
    Path("in.xml").write_text(xml(*BOOK).replace(" 4500<", "<"))
    assert list(read("in.xml")) == [EXPECTED]


@both
def test_authority_records_are_a_vocabulary(name):
    def authority(number, *lines):
        return f"024 8 $0{EMS}{number}", *lines

    records = [
        authority(1, "155   $ajaht (vormimärksõna)"),
        authority(1, "150   $ajaht", "450   $aküttimine", "450  9$ahunting", f"550   $wg$0{EMS}2"),
        authority(2, "150   $aharrastused", f"551   $wh$0{EMS}3"),
        authority(3, "151   $aTartu"),
    ]
    hunting, hobbies, tartu = read_vocabulary(save(name, *records))
    assert hunting.preferred == {"et": "jaht", "en": "hunting"}
    assert hunting.alternative == {"et": ["küttimine", "jaht (vormimärksõna)"]}
    assert (hunting.broader, hobbies.narrower) == ([hobbies.uri], [hunting.uri, tartu.uri])
    assert (hunting.marc_tag, tartu.marc_tag) == (None, "651")


def test_a_damaged_line_of_aleph_does_not_cut_its_record_in_two():
    lines = ["000000007 24510 L $$aSauna", "ja kiuas", "000000007 520   L $$aLöyly"]
    Path("in.seq").write_text("\n".join([*lines, "000000008 24510 L $$aYö"]), encoding="utf-8")
    broken, whole = read("in.seq")
    assert "'ja kiuas' is damaged" in broken.error and whole.text == "Yö"


def test_a_class_that_a_person_added_gets_its_number_from_the_vocabulary():
    document = Document("", subjects=[Subject(YKL + "67.3", "Metsästys")])
    assert aleph_fields(document, Cataloguing(VOCABULARIES)).startswith("084   L $$a67.3$$2ykl")


def test_evaluation_does_not_miss_the_headings_of_other_thesauri():
    Path("v.tsv").write_text(f"{YSO}p1\tmyrskyt\n{YSO}p2\tkissat\n", encoding="utf-8")
    others = "084   $a84.2$2ykl", "650  7$ametsästys$2kaunokki"
    gold = save("gold.xml", [*BOOK, *others], [*BOOK[:4], *others])
    line = f"eval subjects {gold} --subjects v.tsv --language fi --format json"
    scores = json.loads(CliRunner().invoke(main, line.split(), catch_exceptions=False).stdout)
    assert (scores["documents"], scores["recall_at_5"]) == (1, 1)
