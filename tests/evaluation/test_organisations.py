from vihje.evaluation import evaluate


def scores(gold, found, **metadata):
    result = evaluate(
        "organisations",
        [{"text": "Tekst.", "organisations": gold, **metadata}],
        predictions=[{"text": "Tekst.", "organisations": found}],
    )
    return result.metrics["precision"].value, result.metrics["recall"].value


def coded(*codes):
    return [{"name": f"Firma {code}", "code": code} for code in codes]


def test_codes_are_compared_and_optional_ones_do_not_count():
    found = coded("1", "3", "4", None)
    assert scores(coded("1", "2", "5", "6"), found, optional_codes=["4"]) == (0.5, 0.25)


def test_gold_without_codes_is_compared_by_similar_names():
    gold = [
        {"name": "Tallinna Sadam AS"},
        {"name": "Omniva"},
        {"name": "Veldora"},
        {"name": "Ravenda"},
    ]
    found = [
        {"name": "aktsiaselts TALLINA SADAM", "code": "1"},
        {"name": "AS Eesti Post", "mentions": [{"start": 0, "end": 6, "text": "Omniva"}]},
        {"name": "Veldora"},
        {"name": "Veldora Kinnisvara OÜ"},
        {"name": "Zentrix"},
    ]
    assert scores(gold, found) == (0.6, 0.75)
