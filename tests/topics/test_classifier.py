from concurrent.futures import ThreadPoolExecutor

import pytest

from vihje import Analyzer, read
from vihje.encoders import open_encoder
from vihje.errors import VihjeError

RECIPE = "Vatkaa munat ja sokeri, lisää jauhot ja paista kakkua uunissa puoli tuntia."


def scores(document):
    return {topic.label: topic.score for topic in document.topics}


@pytest.fixture(scope="module")
def analyzer(labels):
    return Analyzer(only="topics", topics=labels)


def test_labels_alone_are_enough(analyzer, accuracy):
    assert accuracy(analyzer) == 1


def test_news_topics_are_in_the_language_of_the_document():
    texts = {
        "urheilu": "Jalkapallomaajoukkue voitti ottelun kahdella maalilla.",
        "majandus": "Ettevõtte käive ja kasum kasvasid, aktsia hind tõusis börsil.",
        "väder": "I morgon blir det snöfall och hård vind i hela landet.",
        "health": "Doctors are treating more patients with influenza this winter.",
    }
    found = Analyzer(only="topics").batch(texts.values())
    assert [document.topics[0].label for document in found] == [*texts]


def test_labels_reversed_or_given_twice(analyzer):
    other = Analyzer(only="topics", topics="rikokset,urheilu,talous,urheilu")
    assert other(RECIPE).topics == analyzer(RECIPE).topics


def test_capitals_in_labels_change_nothing(analyzer):
    other = Analyzer(only="topics", topics="TALOUS,Urheilu,rikokset")
    assert [*scores(other(RECIPE)).values()] == [*scores(analyzer(RECIPE)).values()]


def test_a_threshold_gives_none_one_or_several(labels, gold):
    texts = [RECIPE, gold[0]["text"], " ".join(record["text"] for record in gold[4:])]
    none, one, _ = Analyzer(only="topics", topics=labels, threshold=0.5).batch(texts)
    assert (none.topics, [*scores(one)]) == ([], ["talous"])
    both = Analyzer(only="topics", topics=labels, threshold=0.2)(texts[2])
    assert scores(both).keys() == {"urheilu", "rikokset"}


def test_descriptions_give_codes_a_meaning(tmp_path, gold):
    (tmp_path / "a.txt").write_text("A1\tpankit, pörssi ja yritykset\nA2\tottelut ja kilpailut\n")
    found = Analyzer(only="topics", topics=tmp_path / "a.txt").batch(gold[:8])
    assert [document.topics[0].label for document in found] == ["A1"] * 4 + ["A2"] * 4


@pytest.mark.parametrize("names", [["A1", "A2"], ["A1"]])
def test_a_dict_gives_names_and_descriptions(tmp_path, names, gold):
    described = dict(zip(names, ["pankit, pörssi ja yritykset", "ottelut/kilpailut"], strict=False))
    (tmp_path / "a.txt").write_text("\n".join(map("\t".join, described.items())), "utf-8")
    found, from_file = (
        Analyzer(only="topics", topics=given)(gold[0]) for given in (described, tmp_path / "a.txt")
    )
    assert [*scores(found)] == names
    assert found.topics == from_file.topics


@pytest.mark.parametrize(
    "labels",
    [
        "economy,sports,crime",
        "majandus,sport,kuritegevus",
        "ekonomi,idrott,brott",
        "Talousuutiset,Urheilu-uutiset,Rikosuutiset",
    ],
)
def test_labels_may_be_in_another_language_or_name_a_news_section(labels, gold):
    found = Analyzer(only="topics", topics=labels).batch(gold[::4])
    assert [document.topics[0].label for document in found] == labels.split(",")


def test_narrow_labels_are_told_apart():
    texts = {
        "mehiläishoito": "Pesästä lingottiin kesällä runsaasti hunajaa.",
        "postimerkit": "Filatelisti löysi kirjekuoresta harvinaisen leiman.",
        "sienestys": "Metsästä löytyi korillinen kantarelleja ja tatteja.",
    }
    found = Analyzer(only="topics", topics=[*texts]).batch(texts.values())
    assert [document.topics[0].label for document in found] == [*texts]


@pytest.fixture
def subwords_read(monkeypatch):
    """The length of each sequence that goes through the packaged encoder."""
    lengths, run = [], open_encoder()._run

    def counting(texts, reduce):
        lengths.extend(len(ids) for windows in texts for ids in windows)
        return run(texts, reduce)

    monkeypatch.setattr(open_encoder(), "_run", counting)
    return lengths


def test_a_short_text_shares_its_pass_with_names(subwords_read):
    analyzer = Analyzer(only="topics,names,sentiment")
    analyzer({"text": "Nokia teki tappiota.", "title": "Huono vuosi", "language": "fi"})
    assert len(subwords_read) == 1


def test_a_book_costs_the_encoder_one_short_pass(subwords_read, gold):
    Analyzer(only="topics")(" ".join(record["text"] for record in gold) * 300)
    [length] = subwords_read
    assert length < 128


def test_other_layers_change_nothing(examples):
    documents = [*read(examples / "articles"), RECIPE]
    alone, together = Analyzer(only="topics").batch(documents), Analyzer().batch(documents)
    assert [d.topics for d in alone] == [d.topics for d in together]


def test_each_document_is_judged_alone(analyzer, gold):
    texts = [*(record["text"] for record in gold), RECIPE * 9, "?", "sõna " * 20_000]
    with ThreadPoolExecutor(8) as pool:
        for alone, batched in zip(pool.map(analyzer, texts), analyzer.batch(texts), strict=True):
            assert scores(alone) == pytest.approx(scores(batched), abs=1.1e-4)


def test_a_long_document_is_judged_by_all_of_it(analyzer, gold):
    opening, body = (" ".join(r["text"] for r in part) for part in (gold[:4], gold[4:8]))
    assert analyzer(f"{opening} " * 5 + f"{body} " * 2000).topics[0].label == "urheilu"


@pytest.mark.parametrize("part", [slice(None), slice(4), slice(8), slice(1)])
def test_adapting_does_no_harm_whichever_topics_are_present(trained, unlabelled, accuracy, part):
    assert accuracy(trained(unlabelled[part])) == 1


def test_examples_teach_what_a_name_does_not_tell(trained, gold):
    desks = {"talous": "Aino", "urheilu": "Eino", "rikokset": "Onni"}
    examples = [r | {"topics": [{"label": desks[r["topics"][0]["label"]]}]} for r in gold]
    analyzer = trained([r for at, r in enumerate(examples) if at % 4], topics="Aino,Eino,Onni")
    assert [d.topics[0].label for d in analyzer.batch(gold[::4])] == [*desks.values()]


def test_earlier_guesses_and_unknown_labels_are_not_examples(trained, unlabelled, caplog):
    expected = trained(unlabelled)(RECIPE).topics
    given = [{"label": "talous", "score": 0.4}, {"label": "muu"}]
    assert trained([r | {"topics": given} for r in unlabelled])(RECIPE).topics == expected
    assert "12 labels ('muu')" in caplog.text


def test_a_collection_with_no_text_is_refused(trained):
    with pytest.raises(VihjeError, match="No document has text"):
        trained([{"text": " "}])
