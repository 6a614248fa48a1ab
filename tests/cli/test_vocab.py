import json
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import parse

from vihje import training
from vihje.cli.vocab import vocab
from vihje.errors import VihjeError
from vihje.subjects.model import PACKAGED
from vihje.vocabulary import Concept, Vocabulary, read_vocabulary
from vihje.vocabulary.editing import SkosGraph, write_vocabulary

X = "http://x/"
PREFIXES = """@prefix : <http://x/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix dct: <http://purl.org/dc/terms/> . @prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix general: <http://x/general-meta/> . @prefix public: <http://x/public-meta/> .
"""
WHOLE = """
public:Concept rdfs:subClassOf skos:Concept .
:nature a skos:ConceptScheme ; dct:title "Luonto"@fi ; skos:hasTopConcept :animal .
:pets a skos:Collection ; skos:prefLabel "lemmikit"@fi ; skos:member :cat, :guards .
:guards a skos:OrderedCollection ; skos:memberList ( :police :dog :mammal ) .
:animal a skos:Concept, general:Concept ; skos:prefLabel "eläimet"@fi, "djur"@sv .
:mammal a skos:Concept ; skos:prefLabel "nisäkkäät"@fi ; skos:broader :animal ;
    skos:note [ rdfs:label "imettäväiset" ] ; xl:altLabel :milk . :milk xl:literalForm "maito"@fi .
:cat a skos:Concept, general:Concept ; skos:prefLabel "kissat"@fi, "katter"@sv ;
    skos:altLabel "katit"@fi, "=a|b"@fi ; skos:notation "58.1" ; skos:inScheme :nature ;
    skos:broader :mammal ; skos:related :dog, :nowhere ; skos:exactMatch :police ;
    skos:definition "Kehräävät."@fi ; skos:note [ rdfs:label "kotieläin" ] .
:dog a skos:Concept, general:Concept ; skos:prefLabel "koirat"@fi ; skos:broader :mammal .
:police a public:Concept ; skos:prefLabel "poliisi"@fi ; skos:related :dog .
:hound skos:prefLabel "hurtat"@fi ; dct:isReplacedBy :dog, :police .
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("whole.ttl").write_text(PREFIXES + WHOLE, encoding="utf-8")


def run(line):
    return CliRunner().invoke(vocab, line.split(), catch_exceptions=False)


def made(line):
    assert run(line).exit_code == 0
    return {concept.uri.removeprefix(X): concept for concept in read_vocabulary(line.split()[-1])}


def records(line):
    return [json.loads(record) for record in run(line).stdout.splitlines()]


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("--type general-meta:Concept", "animal cat dog hound"),
        ("--type general-meta:Concept --type public-meta/Concept", "animal cat dog hound police"),
        ("--scheme luonto", "animal cat"),
        ("--collection lemmikit", "cat dog hound mammal police"),
        ("--collection http://x/guards --branch nisäkkäät", "dog hound mammal"),
        ("--branch 58.1", "cat"),
        ("--branch mammal --invert", "animal hound police"),
    ],
)
def test_a_filter_keeps_its_part_and_names_nothing_else(options, kept):
    assert " ".join(made(f"filter whole.ttl {options} -o part.ttl")) == kept
    quads = list(parse(path="part.ttl"))
    named = {q.object.value for q in quads if not q.predicate.value.endswith("Match")}
    assert named.isdisjoint(
        X + name for name in ["nowhere", *made("filter whole.ttl -o all.nt")] if name not in kept
    )


def test_a_part_keeps_its_notes_hierarchy_and_order():
    part = made("filter whole.ttl --type general-meta:Concept -o part.ttl")
    assert part["cat"].broader == [X + "animal"]
    assert part["dog"].collections == [X + "guards"]
    assert part["hound"].replaced_by == [X + "dog"]
    text = Path("part.ttl").read_text(encoding="utf-8")
    assert all(kept in text for kept in ("Kehräävät.", "kotieläin", "exactMatch :police"))
    assert not any(lost in text for lost in ("imettäväiset", "maito"))


@pytest.mark.parametrize("name", ["v.ttl", "v.rdf", "v.nt.gz"])
def test_skos_reads_back_the_same(name):
    assert [*made(f"filter whole.ttl -o {name}").values()] == [*read_vocabulary("whole.ttl")]


def test_csv_reads_back_the_same_but_for_the_labels_of_replaced_concepts():
    table, whole = made("filter whole.ttl -o v.csv"), made("filter whole.ttl -o v.ttl")
    assert (table["cat"], table["animal"]) == (whole["cat"], whole["animal"])
    assert table["hound"].replaced_by == whole["hound"].replaced_by
    assert table["dog"].hidden == {"fi": ["hurtat"]}
    assert ",=" not in Path("v.csv").read_text(encoding="utf-8")


def test_tsv_needs_a_language_and_says_what_it_lacks(caplog):
    with pytest.raises(VihjeError, match="Choose one of fi, sv"):
        run("filter whole.ttl -o v.tsv")
    assert [path.name for path in Path().iterdir()] == ["whole.ttl"]
    run("filter whole.ttl --scheme nature --language sv -o v.tsv")
    assert Path("v.tsv").read_text() == f"<{X}animal>\tdjur\n<{X}cat>\tkatter\t58.1\n"
    assert "no relations" in caplog.text


def test_in_a_merge_the_first_decides_and_no_label_is_lost():
    rows = f"uri,label_fi,label_et,broader\n{X}cat,kissa,kassid,\nown1,ilvekset,,{X}cat\n"
    Path("own.csv").write_text(rows)
    both = made("merge whole.ttl own.csv -o both.ttl")
    assert both["cat"].preferred == {"fi": "kissat", "sv": "katter", "et": "kassid"}
    assert "kissa" in both["cat"].alternative["fi"]
    assert both["own1"].broader == [X + "cat"]


def test_tables_in_two_languages_merge_into_one(examples):
    concepts = list(read_vocabulary(examples / "vocabulary.ttl"))
    for language in "fi", "en":
        rows = (f"{c.uri}{n}\t{c.label(language)}\n" for c in concepts for n in range(3))
        Path(f"{language}.tsv").write_text("".join(rows), encoding="utf-8")
    run("merge fi.tsv en.tsv -o both.csv")
    assert read_vocabulary("both.csv").languages == ["en", "fi"]


def test_a_model_serves_as_its_vocabulary(monkeypatch):
    data = [
        {"text": f"{name} {n}", "subjects": [X + name]} for name in ("cat", "dog") for n in "ab"
    ]
    training.train("subjects", data, "model", vocab="whole.ttl", language="fi")
    for line in "show {}", "show {} kissat", "search {} kisat":
        assert records(line.format("model")) == records(line.format("whole.ttl")) != []
    monkeypatch.setitem(PACKAGED, "yso", Path("model"))
    assert records("show yso") == records("show model")
    parts = [made(f"filter {x} --collection lemmikit -o part.ttl") for x in ("model", "whole.ttl")]
    assert parts[0] == parts[1]


def test_show_and_search():
    [facts] = records("show whole.ttl")
    assert (facts["concepts"], facts["deprecated"], facts["languages"]) == (
        5,
        1,
        {"fi": 5, "sv": 2},
    )
    assert facts["schemes"] == [{"uri": X + "nature", "label": "Luonto", "concepts": 2}]
    assert "lemmikit" in run("show whole.ttl --format text").stdout
    assert "nisäkkäät" in run("show whole.ttl 58.1 --format text").stdout
    [hit] = records("search whole.ttl katit --language sv")
    assert (hit["label"], hit["matched"]) == ("katter", "katit")


def test_a_label_cannot_steer_the_terminal():
    Path("v.tsv").write_text(f"{X}a\t[red]kissat\x1b[2J\n" + f"{X}b\tkoirat ja muut eläimet\n" * 20)
    shown = run("search v.tsv kissat --format text").stdout
    assert "[red]kissat" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("filter whole.ttl -o ./whole.ttl", "input"),
        ("merge whole.ttl missing.ttl -o v.ttl", "missing.ttl"),
        ("filter whole.ttl -o v.pdf", "cannot be written in this format"),
        ("filter whole.ttl --type Concept -o v.ttl", "Several types .* http://x/general-meta/"),
        ("filter whole.ttl --scheme meri -o v.ttl", "No schemes .* http://x/nature"),
        ("filter whole.ttl --branch kisat -o v.ttl", "such as 'kissat'"),
        ("filter whole.ttl --branch cat --collection guards -o v.ttl", "No concept would be left"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(line, message):
    with pytest.raises(VihjeError, match=message):
        run(line)
    assert [path.read_text(encoding="utf-8") for path in Path().iterdir()] == [PREFIXES + WHOLE]


def test_a_huge_collection_is_stored_once():
    members = "".join(
        f':c{n} skos:prefLabel "{n}" . :all skos:member :c{n} .\n' for n in range(100_000)
    )
    Path("huge.ttl").write_text(PREFIXES + members)
    vocabulary = read_vocabulary("huge.ttl")
    assert (len(vocabulary), vocabulary[7].collections) == (100_000, [X + "all"])
    assert max(map(len, vocabulary.records)) < 60


@pytest.mark.parametrize("name", ["v.ttl", "v.csv", "v.tsv"])
def test_annif_loads_the_result(annif, name):
    run(f"filter whole.ttl --language fi -o {name}")
    Path("projects.cfg").write_text("[p]\nlanguage=fi\nbackend=dummy\nvocab=v\n")
    subprocess.run([annif, "load-vocab", "-L", "fi", "v", name], check=True, capture_output=True)
    loaded = read_vocabulary("data/vocabs/v/subjects.csv")
    labels = [concept.label("fi") for concept in loaded]
    assert labels == ["eläimet", "kissat", "koirat", "nisäkkäät", "poliisi"]


LABELS = st.text('aä|\\",;=<@- ', min_size=1).map(lambda text: " ".join(f"{text}a".split()))


@given(
    st.lists(LABELS, min_size=2, max_size=4, unique=True), st.sampled_from(["ttl", "rdf", "csv"])
)
def test_any_label_reads_back(tmp_path_factory, labels, suffix):
    path = tmp_path_factory.mktemp("labels") / f"v.{suffix}"
    concept = Concept(X + "a", {"fi": labels[0]}, {"fi": sorted(labels[1:])})
    write_vocabulary(SkosGraph.of(Vocabulary.of([concept])), path)
    assert list(read_vocabulary(path)) == [concept]
