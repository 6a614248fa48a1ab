import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import vihje
from vihje import organisations


def linked(found):
    return {one.name: [mention.text for mention in one.mentions] for one in found if one.code}


@pytest.mark.parametrize(
    ("text", "name", "mention"),
    [
        ("Kohus määras [Veldorale] trahvi.", "Aktsiaselts Veldora", "Veldorale"),
        ("Trahvi sai [Veldora AS].", "Aktsiaselts Veldora", "Veldora AS"),
        ("Raha nõuti aktsiaseltsilt [Veldora].", "Aktsiaselts Veldora", "aktsiaseltsilt Veldora"),
        ("Trahv määrati [Kastemaa Piim AS-ile].", "Kastemaa Piim AS", "Kastemaa Piim AS-ile"),
        ("Võlgu jäi OÜ „Kuldne Käsi“.", "Kuldne Käsi OÜ", "OÜ „Kuldne Käsi“"),
        ("Müük kasvas [Karksi Õlletehasel].", "Karksi Õlletehase AS", "Karksi Õlletehasel"),
        ("Laenu andis [Nordvik Bank].", "Nordvik Bank A/S Eesti filiaal", "Nordvik Bank"),
        ("Teda kaitseb [Ravenda] advokaat.", "Advokaadibüroo Ravenda OÜ", "Ravenda"),
        ("Hindu tõstab [Telmira].", "Telmira Eesti AS", "Telmira"),
        ("Plokke tootis [Aerovik].", "Bauvik AS (end Aerovik AS)", "Aerovik"),
        ("Võlg tuleb tasuda maksuametile.", "Maksu- ja Tolliamet", "maksuametile"),
        ("Ta sai abi töötukassast.", "Eesti Töötukassa", "töötukassast"),
        ("Seda kinnitati [MTA-st].", "Maksu- ja Tolliamet", "MTA-st"),
        ("Noored kutsub teenistusse [KRA].", "Kaitseressursside Amet", "KRA"),
        ("Paki tõi [Omniva].", "AS Eesti Post", "Omniva"),
        ("Laeva ehitab [Puhurinta Oy].", "Puhurinta Oy", "Puhurinta Oy"),
        ("Ära jäid [Finlento] lennud.", "Finlento Oyj", "Finlento"),
        ("Põles [Männivaiga] tehas.", "Männivaik AS", "Männivaiga"),
        ("[Telmira] buss sõidab [LOC Riiga].", "Telmira Eesti AS", "Telmira"),
        ("Intresse tõstab [Swedbank].", "Swedbank AS", "Swedbank"),
        ("Kuivati ostis [TÜH Lumira Vili].", "Tulundusühistu Lumira Vili", "TÜH Lumira Vili"),
        ("Kaebas [KÜ Aia tn 4].", "Tartu linn, Aia tn 4 korteriühistu", "KÜ Aia tn 4"),
    ],
)
def test_estonian_mentions_are_linked(link, text, name, mention):
    assert linked(link(text)) == {name: [mention]}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Laina myönnettiin [Puhurinnalle].", "Puhurinta Oy"),
        ("Tappio oli [Puhurinta Oy:n] suurin.", "Puhurinta Oy"),
        ("Työt loppuvat [Puhurinta-konsernissa].", "Puhurinta Oy"),
        ("Saha kuuluu [Bergvikille].", "Oy Bergvik Ab"),
        ("Asiasta valitti [Rannikon Siipiseura ry].", "Rannikon Siipiseura ry"),
        ("Hän on [Saimaan Laivojen] omistaja.", "Saimaan Laivat Oy"),
        ("Tuen myönsi [elinkeinoministeriö].", "Työ- ja elinkeinoministeriö"),
        ("[UPM:n] tulos parani.", "UPM-Kymmene Oyj"),
        ("[Nokian] tulos parani.", "Nokia Oyj"),
        ("[Puhurinta-lähetti] kaatui.", "Puhurinta Oy"),
        ("Lakosta päätti [KTL].", "Kuljetusalan Työntekijäliitto KTL ry"),
        ("Vahingon korvasi [Ankkurila].", "Keskinäinen Vakuutusyhtiö Ankkurila"),
        ("Valituksen teki [As Oy Kuusitie 4].", "Asunto-osakeyhtiö Kuusitie 4"),
        ("Lennon perui [Fin\u00adlento].", "Finlento Oyj"),
        ("Moottorit teki [Wa\u0308rtsa\u0308].", "Wärtsä Oyj"),
    ],
)
def test_finnish_mentions_are_linked(link, text, name):
    [found] = link(text, "fi")
    assert found.name == name
    assert found.code and 0.5 < found.score <= 1
    assert f"[{found.mentions[0].text}]" in text


@pytest.mark.parametrize(
    "text",
    [
        "Sadam jääb tormi tõttu suletuks, sest sadamas on jää.",
        "Võistlus peeti [LOC Otepääl].",
        "Võitis [PER Mart Kuusk].",
        "Tal on kuldne käsi.",
        "Nii arvab [LOC Soome] rahandusministeerium.",
        "Tehase ostis [Veldora GmbH].",
        "Trahvi sai [AS Veldora Kinnisvara].",
        "Trahvi sai [AS Kastemaa Leib].",
        "Trahvi sai [Kunda Sadam OÜ].",
        "Maja ehitab [Maristo Ehitus]. Katuse paneb [Maristo] sügisel.",
        "Ta sõitis [LOC Viru], Kütusekeemia jäi õppimata.",
        "Puhkus möödus [LOC Tais].",
        "[Kadrina] tehas suletakse.",
        "Võlgu jäi [AS Kuldne Käsi]. [Kuldne Käsi] vaikib.",
        "Tulekahju oli aadressil [LOC Aia tn 4].",
    ],
)
def test_look_alikes_are_not_linked(link, text):
    assert linked(link(text)) == {}


@pytest.mark.parametrize(
    "text", ["[Nokian kaupunki] lomauttaa.", "[Kaisla & Co] sulkee ovensa.", "[KL] seuraa pörssiä."]
)
def test_finnish_fragments_are_not_linked(link, text):
    assert linked(link(text, "fi")) == {}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("[Puhurintas] vd och [Kastemaa Piim] tiger.", "sv"),
        ("[Puhurinta Ltd] sued [Kastemaa Piim's] owner.", "en"),
    ],
)
def test_swedish_and_english_mentions_are_linked(link, text, language):
    assert [one.code for one in link(text, language)] == ["9900001-1", "10000002"]


@pytest.mark.parametrize(
    ("text", "language", "name"),
    [
        ("[Swedbank] sai [LOC Rootsis] trahvi. [Swedbank] vaikib.", "et", "Swedbank"),
        ("[Telmira] sai [LOC Lätis] trahvi.", "et", "Telmira"),
        ("[Applea] epäillään kartellista.", "fi", "Apple"),
    ],
)
def test_a_foreign_parents_news_is_only_doubtfully_its_subsidiarys(link, text, language, name):
    [found] = link(text, language)
    assert (found.name, found.code) == (name, None)
    assert name in found.alternatives[0].name


def test_a_unit_stays_apart_and_has_its_group_as_parent(link):
    unit, group = link("[Puhurinta Marine] lomauttaa. [Puhurinta] pahoittelee.", "fi")
    assert (unit.code, group.code, group.parents) == (None, "9900001-1", None)
    assert [parent.code for parent in unit.parents] == ["9900001-1"]
    assert link("Maja ehitab [Maristo Ehitus].")[0].parents is None
    assert link("[Nokian Panimo] kasvaa.", "fi")[0].parents is None


def test_each_half_of_a_coordination_is_linked(link):
    found = link(
        "Vaidlevad rahandus- ja kaitseministeerium ning [LOC Tartu] ja [Pärnu linnavalitsus]."
    )
    assert [one.code for one in found] == ["70000002", "70000003", "75000001", "75000002"]


def test_a_tie_is_left_unlinked_with_its_runners_up(link):
    [found] = link("Maja ehitab [Kaksik Ehitus OÜ].")
    assert (found.code, found.score) == (None, None)
    assert {one.code for one in found.alternatives} == {"10000015", "10000016"}
    assert sum(one.score for one in found.alternatives) <= 1


def test_a_prior_breaks_a_tie(link, write):
    rows = "name,code,turnover\nKaksik AS,1,20 000\nKaksik AS,2,90000000\nMuu AS,3,\n"
    [found] = link("Maja ehitab [Kaksik AS].", register=write("sized.csv", rows))
    assert found.code == "2"


def test_short_forms_and_defined_abbreviations_join_the_full_name(link):
    text = "[Kastemaa] sai trahvi. [Kastemaa Piim AS] ja [Viru Kütusekeemia] (VKE) vaidlevad."
    text += " VKE-l on õigus."
    assert linked(link(text)) == {
        "Kastemaa Piim AS": ["Kastemaa", "Kastemaa Piim AS"],
        "Viru Kütusekeemia AS": ["Viru Kütusekeemia", "VKE", "VKE-l"],
    }


def test_mentions_are_grouped_with_no_register(link):
    text = (
        "[Zentrix Labs OÜ] kaebas [Flowbiti] kohtusse. [Flowbit] võitis ja Zentrixile jäid kulud."
    )
    found = link(text, register=None)
    assert [[mention.text for mention in one.mentions] for one in found] == [
        ["Zentrix Labs OÜ", "Zentrixile"],
        ["Flowbiti", "Flowbit"],
    ]
    assert [one.code for one in found] == [None, None]


def test_namesakes_with_other_legal_forms_stay_apart(link):
    found = link("[Veldora AS] ei ole seotud firmaga [Veldora Oy].")
    assert [one.code for one in found] == ["10000001", None]


def test_the_rules_of_the_study_give_no_scores(link, register, tmp_path):
    vihje.train("organisations", register, tmp_path / "model", method="rules")
    text = "Sadam on kinni, teatasid [Veldora] ja maksuamet. Süüdi on Kuldne Käsi OÜ."
    found = link(text, register=str(tmp_path / "model"))
    assert [one.code for one in found] == ["10000001", "70000001", "10000010"]
    assert {one.score for one in found} == {None}


def test_a_company_is_linked_however_many_names_begin_with_its_own(link, write):
    names = ["Valio Oy", "Lumix Suomi Oy"]
    names += [
        f"{a} Nro{n} {b}" for a in ("Valio", "Lumix") for b in ("Oy", "ry") for n in range(40)
    ]
    rows = "".join(f"{name},99{at:05}-0\n" for at, name in enumerate(names))
    register = write("many.csv", f"name,code\n{rows}")
    found = link("[Valio] ja [Lumix] investoivat.", "fi", register=register)
    assert [one.code for one in found] == ["9900000-0", "9900001-0"]


def test_a_word_that_thousands_share_links_none_of_them(link, write):
    rows = "".join(f"Zentrix Nr{number} OÜ,{number}\n" for number in range(3000))
    [found] = link("Seal oli [Zentrix]. " * 500, register=write("many.csv", f"name,code\n{rows}"))
    assert (found.code, len(found.mentions)) == (None, 500)


@pytest.mark.parametrize("before", ["sõna " * 210_000, "x" * 5000 + " "], ids=["words", "blob"])
def test_a_name_far_into_a_text_is_found(link, before):
    [found] = link(f"{before}[Veldora AS]")
    assert (found.code, found.mentions[0].start) == ("10000001", len(before))


PIECES = ["[Veldora]", "Veldora", "AS", "OÜ", "[AS]", "ja", "rahandus-", "kaitseministeerium", "("]
PIECES += [")", "[VKE]", "[LOC Tartu]", "Pärnu", "[Viru Kütusekeemia]", "„", "[-]", ".", "\n", "İ"]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1), min_size=1, max_size=3), st.data())
def test_mentions_are_exact_and_ordered_whatever_the_batch(register, tagged, texts, data):
    step = organisations.load(register, [])
    languages = st.sampled_from(["et", "fi"])
    documents = [tagged(" ".join(text), data.draw(languages)) for text in texts]
    for document, found in zip(documents, step(documents), strict=True):
        assert [found] == step([document])
        starts = [one.mentions[0].start for one in found]
        assert starts == sorted(starts)
        for mention in (mention for one in found for mention in one.mentions):
            assert mention.text == document.text[mention.start : mention.end] != ""
