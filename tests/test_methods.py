"""What every method of every layer must do. A new entry in a layer's METHODS is covered at once."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from itertools import product
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from vihje import Analyzer, store, train
from vihje.document import Document, Name, Organisation, Sentiment, Topic
from vihje.formats import read
from vihje.layers import layers
from vihje.training import methods

METHODS = [(name, method) for name, layer in layers().items() for method in layer.method_classes()]
NEWS = {
    "negative": ("rikokset", "sai trahvi ja läks pankrotti"),
    "neutral": ("politiikka", "pidas valitsusega koosoleku"),
    "positive": ("talous", "teenis suure kasumi"),
}
FIRMS = ["Korvike AS", "Kuusevaik AS", "Piletipesa OÜ", "Kastemaa Piim AS"]
# Any method that has settings of these names gets a tiny encoder, and enough steps to use it.
TINY = {"epochs": 12, "rate": 0.01, "rank": 8, "width": 32, "piece_width": 8}


def story(firm, mood):
    topic, words = NEWS[mood]
    return Document(
        f"{firm} {words}.",
        language="et",
        topics=[Topic(topic)],
        names=[Name(0, len(firm), firm, type="ORG")],
        organisations=[Organisation(firm, sentiment=Sentiment(mood))],
    )


def lesson(layer, examples):
    """What to train on, with what, and some documents to analyze."""
    stories = [story(*pair) for pair in product(FIRMS, NEWS)]
    if layer == "subjects":
        indexed = [replace(d, language="fi") for d in read(examples / "indexed.tsv")][:30]
        return indexed, {"vocab": examples / "vocabulary.ttl"}, indexed[:4]
    if layer == "organisations":
        return examples / "register.csv", {}, stories[::3]
    topics = {"topics": [topic for topic, _ in NEWS.values()]} if layer == "topics" else {}
    return stories, topics, stories[::4]


def analyzer_for(layer, folder):
    return Analyzer(only=layer, **{"register" if layer == "organisations" else layer: folder})


@pytest.fixture(scope="module", params=METHODS, ids="-".join)
def trained(request, examples, tiny_encoder, tmp_path_factory):
    layer, method = request.param
    data, resources, documents = lesson(layer, examples)
    names = {option.name for option in fields(methods(layer)[method].Options)}
    options = dict.fromkeys(names & {"base", "encoder"}, tiny_encoder)
    options |= {name: TINY[name] for name in names & TINY.keys() if options}
    folder = tmp_path_factory.mktemp("model")
    with patch.object(store, "save", wraps=store.save) as saving:
        train(layer, data, folder, method=method, options=options, **resources)
    first = documents[0]
    odd = [first.text * 40, f"{first.text} 😀\ud800", first.text + " sõna" * 300]
    documents += [replace(first, text=text) for text in odd]
    documents.append(Document("?", language=first.language, names=[], organisations=[]))
    analyzer = analyzer_for(layer, folder)

    def findings(results):
        assert not any(result.error for result in results)
        return [result.to_record()[layers()[layer].record_field] for result in results]

    return SimpleNamespace(
        layer=layer,
        folder=folder,
        unsaved=saving.call_args.args[0],
        analyzer=analyzer,
        documents=documents,
        findings=findings,
        expected=findings(analyzer.batch(documents)),
    )


def close_to(value):
    """The same findings, with scores equal but for their last decimal."""
    if isinstance(value, dict):
        return {key: close_to(part) for key, part in value.items()}
    if isinstance(value, list):
        return [close_to(part) for part in value]
    return pytest.approx(value, abs=1.1e-4) if isinstance(value, float) else value


def test_it_finds_something_and_scores_from_0_to_1(trained):
    assert any(trained.expected[:3])
    found = [one.get("sentiment", one) for findings in trained.expected for one in findings]
    assert all(0 <= one.get("score", 0) <= 1 for one in found)


def test_saving_and_opening_change_nothing(trained, monkeypatch):
    load = store.load

    def unsaved(path, *rest, **more):
        return trained.unsaved if str(path) == str(trained.folder) else load(path, *rest, **more)

    monkeypatch.setattr(store, "load", unsaved)
    results = analyzer_for(trained.layer, trained.folder).batch(trained.documents)
    assert trained.findings(results) == trained.expected


def test_a_copy_of_the_folder_is_enough(trained, tmp_path):
    shutil.copytree(trained.folder, tmp_path / "jäljennös")
    # Windows will not move files that are mapped.
    away = trained.folder.rename(tmp_path / "away") if os.name != "nt" else None
    try:
        results = analyzer_for(trained.layer, tmp_path / "jäljennös").batch(trained.documents)
    finally:
        if away:
            away.rename(trained.folder)
    assert trained.findings(results) == trained.expected


def test_blank_texts_have_no_findings(trained):
    results = trained.analyzer.batch([trained.documents[0], "", " \n"])
    assert trained.findings(results) == close_to([trained.expected[0], [], []])
    assert trained.analyzer.batch([]) == []


def test_one_by_one_on_eight_threads_equals_a_batch(trained):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(trained.analyzer, trained.documents))
    assert trained.findings(results) == close_to(trained.expected)
