import pytest

TEXTS = {
    "talous": [
        "Yhtiön liikevaihto kasvoi ja osakkeen kurssi nousi pörssissä.",
        "Keskuspankki nosti korkoja hillitäkseen inflaatiota.",
        "Vienti supistui, ja pankit ennustavat taantumaa.",
        "Sijoittajat odottavat yrityksiltä suuria osinkoja.",
    ],
    "urheilu": [
        "Hyökkääjä teki voittomaalin ottelun jatkoajalla.",
        "Hiihtäjä voitti olympiakultaa viidenkympin kilpailussa.",
        "Valmentaja nimesi maajoukkueen jääkiekon kisoihin.",
        "Keihäänheittäjä paransi ennätystään finaalissa.",
    ],
    "rikokset": [
        "Poliisi otti kiinni miehen, jota epäillään ryöstöstä.",
        "Varas murtautui yöllä asuntoon ja vei korut.",
        "Syyttäjä vaatii surmasta elinkautista vankeutta.",
        "Huumeiden salakuljettaja pidätettiin satamassa.",
    ],
}


@pytest.fixture(scope="session")
def labels():
    return ",".join(TEXTS)


@pytest.fixture(scope="session")
def gold():
    return [
        {"text": text, "language": "fi", "topics": [{"label": label}]}
        for label, texts in TEXTS.items()
        for text in texts
    ]


@pytest.fixture(scope="session")
def unlabelled(gold):
    return [{"text": record["text"], "language": "fi"} for record in gold]


@pytest.fixture
def trained(tmp_path, labels):
    """Trains a model, and gives an analyzer that has opened it from its folder."""
    from vihje import Analyzer, training

    def train(data, method=None, options=None, **resources):
        resources.setdefault("topics", labels)
        training.train("topics", data, tmp_path / "m", method=method, options=options, **resources)
        return Analyzer(only="topics", topics=tmp_path / "m", subjects=resources.get("subjects"))

    return train


@pytest.fixture(scope="session")
def accuracy(gold):
    def share(analyzer):
        pairs = zip(analyzer.batch(gold), gold, strict=True)
        return sum(d.topics[0].label == r["topics"][0]["label"] for d, r in pairs) / len(gold)

    return share
