"""The packaged encoder, and the one pass that the layers share."""

import numpy as np
import pytest
import torch

from vihje import Analyzer, read
from vihje.encoders import PACKAGED, open_encoder
from vihje.encoders.adapter import merged
from vihje.encoders.backbone import Backbone
from vihje.encoders.bert import as_tensors, forward
from vihje.encoders.packed import FOLDER
from vihje.encoders.tokens import tokenize

SENTENCE = "Pekka Niemi muutti viime vuonna Ouluun ja sai töitä Nokialta. "


def test_it_is_at_most_45_megabytes():
    assert sum(file.stat().st_size for file in FOLDER.glob("**/*.*")) <= 45_000_000


def test_int8_gives_the_tags_of_float32():
    backbone, words = Backbone(PACKAGED), tokenize(SENTENCE * 3).words
    [(ids, _, firsts)] = backbone.tokenizer.windows(words)
    x, heads = torch.tensor(backbone.packed.word_embeddings(ids[None])), backbone.packed.heads()
    states = forward(backbone, as_tensors(merged(backbone, None), "cpu"), x, None)[0].numpy()
    exact = states[firsts] @ heads["names.weight"].T + heads["names.bias"]
    logits = open_encoder().encode([words])[0].logits["names"]
    assert np.array_equal(logits.argmax(axis=1), exact.argmax(axis=1))
    assert np.abs(logits - exact).mean() < 0.15


def test_a_long_text_is_cut_between_sentences_and_every_word_gets_its_rows():
    words = tokenize(SENTENCE * 50).words
    [encoding] = open_encoder().encode([words])
    assert {head: len(rows) for head, rows in encoding.logits.items()} == dict.fromkeys(
        ["names", "sentiment"], len(words)
    )
    assert len(encoding.vectors) == len(encoding.windows) > 2
    assert {words[window.start] for window in encoding.windows} == {"Pekka"}


def test_neighbours_change_nothing():
    texts = [tokenize(text).words for text in ("", "Nokia", "Oulu", SENTENCE, SENTENCE * 20)]
    for words, together in zip(texts, open_encoder().encode(texts), strict=True):
        [alone] = open_encoder().encode([words])
        assert np.array_equal(alone.vectors, together.vectors)
        assert np.array_equal(alone.logits["sentiment"], together.logits["sentiment"])


def test_a_sentence_is_nearest_to_its_translation():
    finnish = ["Joukkue voitti ottelun.", "Keitto tarvitsee suolaa.", "Pankki nosti korkoja."]
    estonian = ["Meeskond võitis mängu.", "Supp vajab soola.", "Pank tõstis intresse."]
    one, other = map(open_encoder().embed, [finnish, estonian])
    assert (one @ other.T / np.linalg.norm(other, axis=1)).argmax(axis=1).tolist() == [0, 1, 2]


@pytest.fixture(scope="module")
def articles(examples):
    return [*read(examples / "articles")]


@pytest.fixture
def inputs(monkeypatch):
    """Every window that goes through the network."""
    seen, run = [], open_encoder()._run

    def noted(texts, reduce):
        seen.extend(window.tolist() for windows in texts for window in windows)
        return run(texts, reduce)

    monkeypatch.setattr(open_encoder(), "_run", noted)
    return seen


def analyzed(articles, *layers):
    return Analyzer(only=layers, topics="talous,kulttuuri,liikenne").batch(articles)


def test_all_layers_read_a_window_once(articles, inputs):
    analyzed(articles, "names")
    by_names = [*inputs]
    inputs.clear()
    analyzed(articles, "topics", "names", "sentiment")
    assert by_names and all(inputs.count(window) == 1 for window in by_names)


def test_sentiment_alone_reads_only_around_the_mentions(inputs, monkeypatch):
    filler = [f"Päivä numero {number} oli pilvinen ja sateinen. " for number in range(200)]
    text = "".join([*filler[:100], "Nordel Oy haettiin konkurssiin. ", *filler[100:]])
    record = {"text": text, "language": "fi", "organisations": [{"name": "Nordel Oy"}]}
    alone = Analyzer(only="sentiment")(record)
    assert 0 < len(inputs) <= 2
    monkeypatch.setattr("vihje.sentiment.heads._needed_tokens", lambda _: np.ones(9999, bool))
    assert Analyzer(only="sentiment")(record) == alone
    assert len(inputs) > 10


def test_each_layer_alone_finds_what_all_together_do(articles):
    together = analyzed(articles, "topics", "names", "organisations", "sentiment")
    for layer, field in ("topics", "topics"), ("names", "names"), ("sentiment", "organisations"):
        for alone, expected in zip(analyzed(articles, layer), together, strict=True):
            assert getattr(alone, field) == getattr(expected, field)
