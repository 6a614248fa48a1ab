"""A vocabulary that changes under a trained model, and concepts that a project excludes."""

import pytest

import vihje
from vihje.errors import VihjeError

TEXTS = {"a": "Kissa kehrää", "b": "Hauva haukkuu", "c": "Heppa laukkaa", "d": "Ammu märehtii"}
LABELS = {"a": "kissat", "b": "koirat", "c": "hevoset", "d": "lehmät"}
HEAD = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix x: <http://x/> .
@prefix dct: <http://purl.org/dc/terms/> . @prefix owl: <http://www.w3.org/2002/07/owl#> ."""


def turtle(more="", language="fi", **changes):
    labels = {name: label for name, label in (LABELS | changes).items() if label}
    lines = (f'x:{n} a skos:Concept; skos:prefLabel "{t}"@{language} .' for n, t in labels.items())
    return "\n".join([HEAD, *lines, more])


@pytest.fixture(scope="module", params=["fusion", "vsm"])
def animals(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("animals")
    (folder / "old.ttl").write_text(turtle(), encoding="utf-8")
    records = [
        {"text": f"{text} {place}", "subjects": [{"uri": f"http://x/{name}"}]}
        for name, text in TEXTS.items()
        for place in ("pihalla", "aamulla", "kotona", "yöllä", "ulkona")
    ]
    options = {"vocab": folder / "old.ttl", "language": "fi", "method": request.param}
    vihje.train("subjects", records, folder / "model", **options)
    return folder / "model"


@pytest.fixture
def under(animals, write, suggest):
    def under(release, text, **settings):
        vocab = write("new.ttl", release)
        return suggest(animals, text, vocab=vocab, language="fi", **settings)

    return under


def names(subjects):
    return [subject.uri.removeprefix("http://x/") for subject in subjects]


def test_the_same_release_changes_nothing(under, animals, suggest):
    assert under(turtle(), TEXTS["b"]) == suggest(animals, TEXTS["b"], language="fi")


@pytest.mark.parametrize("release", [turtle(b=None), turtle("x:b owl:deprecated true .")])
def test_a_lost_concept_is_never_suggested_and_the_others_stay_themselves(under, release):
    assert "b" not in names(under(release, "Hauva haukkuu, kuten koirat tekevät"))
    assert [names(under(release, TEXTS[name]))[0] for name in "acd"] == [*"acd"]


@pytest.mark.parametrize("heir", ["c", "e"])
def test_a_replaced_concept_hands_its_evidence_on(under, heir):
    release = turtle(f"x:b owl:deprecated true; dct:isReplacedBy x:{heir} .", e="lemmikit")
    found = under(release, TEXTS["b"])
    assert names(found)[0] == heir
    assert "b" not in names(found)
    assert all(0 <= subject.score <= 1 for subject in under(release, " ".join(TEXTS.values())))


def test_new_concepts_and_new_labels_are_found_and_shown(under):
    release = turtle('x:c skos:altLabel "ratsut"@fi .', aa="alpakat", b="koiraeläimet")
    found = under(release, "Alpakoiden hoito", explain=True)[0]
    assert (found.label, found.evidence.spans[0].text) == ("alpakat", "Alpakoiden")
    assert under(release, "Ratsujen hoito")[0].label == "hevoset"
    assert under(release, TEXTS["b"], explain=True)[0].label == "koiraeläimet"


def test_feedback_follows_the_release(own, write, suggest):
    text, ex = "Kaivauksissa löytyi hopeakätkö", "http://example.org/"
    vihje.learn(own, [{"text": text, "subjects": [{"uri": ex + "debt"}, {"uri": "http://x/a"}]}])
    more = f"<{ex}debt> a skos:Concept; owl:deprecated true; dct:isReplacedBy x:b ."
    assert names(suggest(own, text, vocab=write("new.ttl", turtle(more))))[:2] == ["a", "b"]


@pytest.mark.parametrize(
    ("release", "message"),
    [
        (turtle(language="sv"), "labels in 'fi'"),
        (turtle(**dict.fromkeys("abcd"), e="kalat"), "no concept of"),
    ],
)
def test_another_vocabulary_is_refused(under, release, message):
    with pytest.raises(VihjeError, match=message):
        under(release, TEXTS["a"])


@pytest.mark.parametrize(
    "given",
    [
        ["<http://example.org/wind-power>", "Sähkö"],
        ("list.txt", "# unwanted\n\ntuulivoima\n<http://example.org/electricity>\tsähkö\n"),
        (
            "list.csv",
            "uri,label\nhttp://example.org/wind-power,a\nhttp://example.org/electricity,b",
        ),
    ],
)
def test_the_next_best_take_the_places_of_the_excluded(model, write, suggest, given):
    text = "Tuulipuisto tuottaa sähköä yhtiölle"
    exclude = write(*given) if isinstance(given, tuple) else given
    rest = [s for s in suggest(model, text, limit=5) if s.label not in ("tuulivoima", "sähkö")]
    assert suggest(model, text, limit=3, exclude=exclude) == rest


def test_a_mistyped_exclusion_is_named(model, write, suggest):
    with pytest.raises(VihjeError, match=r"list\.txt, line 2: .*'tulivoima'"):
        suggest(model, "Tuuli", exclude=write("list.txt", "sähkö\ntulivoima"))
