import gzip

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from vihje.document import Subject
from vihje.errors import VihjeError
from vihje.vocabulary import Concept, read_vocabulary
from vihje.vocabulary.concepts import UNTAGGED

PREFIXES = """@prefix : <http://x/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
"""
ANIMALS = """
:scheme a skos:ConceptScheme ; skos:prefLabel "Sanasto"@fi .
:pets a skos:Collection ; skos:prefLabel "lemmikit"@fi ; skos:member :cat .
:animal a skos:Concept ; skos:prefLabel "eläimet"@fi ; skos:narrower :dog .
:cat a skos:Concept ; skos:prefLabel "kissaeläimet"@fi-FI, "kissat"@fi, "katter"@sv ;
    skos:altLabel "katit"@fi ; skos:hiddenLabel "kisut"@fi ; skos:notation "58.1" ;
    skos:broader :animal, :pets ; skos:related :dog .
:dog a skos:Concept ; xl:prefLabel [ xl:literalForm "koirat"@fi ] .
:hound rdfs:label "hurtat"@fi ; owl:deprecated true ; dct:isReplacedBy :dog .
"""
BOMB = "".join(f'<!ENTITY e{n + 1} "' + f"&e{n};" * 10 + '">' for n in range(20))


@pytest.fixture
def load(tmp_path):
    def write_and_read(name, content):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return read_vocabulary(tmp_path / name)

    return write_and_read


@pytest.mark.parametrize("mark", [b"", "\ufeff".encode()])
@pytest.mark.parametrize("name", ["v.ttl", "v.rdf", "v.nt", "V.TTL.gz"])
def test_skos_is_the_same_in_every_syntax(load, name, mark):
    triples = parse(PREFIXES + ANIMALS, RdfFormat.TURTLE)
    data = serialize(triples, format=RdfFormat.from_extension(name.lower().split(".")[1]))
    animal, cat, dog, hound = (f"http://x/{name}" for name in ("animal", "cat", "dog", "hound"))
    assert list(load(name, mark + data)) == [
        Concept(animal, {"fi": "eläimet"}, narrower=[cat, dog]),
        Concept(
            cat,
            {"fi": "kissat", "sv": "katter"},
            {"fi": ["kissaeläimet", "katit"]},
            {"fi": ["kisut"]},
            "58.1",
            broader=[animal],
            related=[dog],
            collections=["http://x/pets"],
        ),
        Concept(dog, {"fi": "koirat"}, broader=[animal], related=[cat]),
        Concept(hound, {"fi": "hurtat"}, deprecated=True, replaced_by=[dog]),
    ]


def test_gold_resolves_by_label_and_follows_replacements(load):
    vocabulary = load("v.ttl", PREFIXES + ANIMALS)
    gold = [Subject(label="Kissat"), Subject("http://x/hound"), Subject("http://x/unknown")]
    found = [[vocabulary.uris[row] for row in vocabulary.resolve(subject)] for subject in gold]
    assert found == [["http://x/cat"], ["http://x/dog"], []]


def test_a_concept_shows_a_real_label_in_any_language(load):
    turtle = ':a a skos:Concept ; skos:prefLabel "sauna" . :b skos:prefLabel "bastu"@sv-FI .'
    assert [concept.label("fi") for concept in load("v.ttl", PREFIXES + turtle)] == [
        "sauna",
        "bastu",
    ]


def test_subclasses_are_concepts_and_other_vocabularies_are_not(load):
    turtle = """:Term rdfs:subClassOf skos:Concept ; a owl:Class ; skos:prefLabel "Term" .
    :a a :Term ; skos:prefLabel "sauna" ; skos:exactMatch :theirs . :theirs skos:prefLabel "bastu" .
    :stray skos:altLabel "löyly" ."""
    assert load("v.ttl", PREFIXES + turtle).uris == ["http://x/a"]


def test_index_terms_lose_their_class_numbers(load):
    turtle = """:a a skos:Concept ; skos:notation "59.3" ; skos:prefLabel "Saunat"@fi ;
    skos:altLabel "Kiukaat (59.3)"@fi, "Löyly (59 ... 61.2+)"@fi, "Saunalaki (1918)"@fi ."""
    [concept] = load("v.ttl", PREFIXES + turtle)
    assert concept.alternative == {"fi": ["Kiukaat", "Löyly", "Saunalaki (1918)"]}


def test_a_huge_collection_relates_nothing(load):
    members = ", ".join(f":c{number}" for number in range(100_000))
    turtle = f"{PREFIXES}{ANIMALS} :all a skos:Collection ; skos:member {members} ."
    assert load("v.ttl", turtle) == load("w.ttl", PREFIXES + ANIMALS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.tsv", '<http://x/a>\t"Kissat" ja koirat\t1.10\n<http://x/b>\tURI\n'),
        ("v.tsv", '\ufeffhttp://x/a\t"Kissat" ja koirat \t1.10\r\n\r\n<http://x/b>\tURI\t'),
        ("v.tsv", 'Sanasto\n\n<http://x/a>\t"Kissat" ja koirat\t1.10\n<http://x/b>\tURI\n'),
        ("v.csv", 'URI;Notation;Label\nhttp://x/a;1.10;"""Kissat"" ja koirat"\nhttp://x/b;;URI\n'),
    ],
)
def test_annifs_tsv_however_it_was_saved(load, name, content):
    assert list(load(name, content)) == [
        Concept("http://x/a", {UNTAGGED: '"Kissat" ja koirat'}, notation="1.10"),
        Concept("http://x/b", {UNTAGGED: "URI"}),
    ]


def test_annifs_csv_has_a_column_for_each_language(load):
    rows = "uri,notation,label_fi,Label sv\nc1,,kissat,katter\nc2,,,bastu\nc1,,katit,\n"
    assert list(load("v.csv", "\ufeff" + rows)) == [
        Concept("c1", {"fi": "kissat", "sv": "katter"}, {"fi": ["katit"]}),
        Concept("c2", {"sv": "bastu"}),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.ttl", PREFIXES + ':a skos:prefLabel "sauna"', ", line 5: "),
        ("v.ttl", "<a:a> <a:b> " + "<<( <a:a> <a:b> " * 50_000, ": it has over 500 triple terms"),
        ("v.rdf", "<a>" * 50_000, ", line 1: the XML is broken .*depth"),
        ("v.rdf", f"<!DOCTYPE a [{BOMB}]><a>&e20;</a>", ": the entity 'e3' stands for over"),
        ("v.rdf", f"<!DOCTYPE a [<!-- {BOMB} -->]><a/>", ": the entity 'e3' stands for over"),
        ("v.ttl", "", ": there are no concepts"),
        ("v.rdf", "<RDF>\n<Concept/>", ", line 2: the XML is broken or cut short"),
        ("v.tsv", "", ": the file is empty"),
        ("v.tsv", "<http://x/a>\tkissat\n<http://x/b> koirat\n", ", line 2: .* is not a URI"),
        ("v.tsv", "Kissa kehrää\t<http://x/a>\n", ": no column is called 'uri'"),
        ("v.csv", "uri,nimi\nhttp://x/a,kissat\n", ": .*the columns are 'uri', 'nimi'"),
        ("v.pdf", "", ": this is not a vocabulary"),
    ],
    ids=range(12),
)
def test_a_bad_vocabulary_is_one_line_of_error(load, name, content, message):
    with pytest.raises(VihjeError, match=rf"^.*{name}{message}.*$"):
        load(name, content)


def test_a_blank_node_is_no_concept(tmp_path):
    label = "<http://www.w3.org/2004/02/skos/core#prefLabel>"
    (tmp_path / "v.ttl").write_text(f'<http://x/a> {label} "kissa" . [] {label} "koira" .')
    assert list(read_vocabulary(tmp_path / "v.ttl").uris) == ["http://x/a"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["v.ttl", "v.rdf", "v.nt"])
def test_skos_as_windows_saves_it(load, name, encoding):
    triples = parse(PREFIXES + ANIMALS, RdfFormat.TURTLE)
    text = serialize(triples, format=RdfFormat.from_extension(name[2:])).decode()
    assert load(name, text.replace("\n", "\r\n").encode(encoding)) == load(name, text)


def test_entities_may_abbreviate_uris(load):
    rdf = """<!DOCTYPE rdf:RDF [<!ENTITY x "http://x/">]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <Concept xmlns="http://www.w3.org/2004/02/skos/core#" rdf:about="&x;a"/></rdf:RDF>"""
    assert load("v.rdf", rdf).uris == ["http://x/a"]


def test_a_label_of_two_concepts_resolves_only_if_its_spelling_tells(load):
    rows = ["a\tKuu", "b\tkuu", "c\thistoria", "d\thistoria"]
    vocabulary = load("v.tsv", "".join(f"http://x/{row}\n" for row in rows))
    found = [vocabulary.resolve(Subject(label=x)) for x in ("Kuu", "kuu", "KUU", "historia")]
    assert found == [[0], [1], [], []]


def test_a_table_as_a_finnish_mac_saves_it(load):
    [concept] = load("v.csv", "uri;notation;label_fi\nhttp://x/a;59,3;lo\u0308yly\n")
    assert (concept.notation, concept.label("fi")) == ("59.3", "löyly")
