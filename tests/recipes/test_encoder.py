"""The encoder's recipe in miniature: tiny random networks and a few lines of each source."""

import gzip
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from vihje.document import Document
from vihje.encoders import Encoder
from vihje.encoders.tokens import tokenize
from vihje.names import open_model

RECIPE = Path(__file__).parents[2] / "recipes" / "encoder"
TEXT = "Eilen Velko kaatui."
COMPANIES = [
    {"mention": "Velko", "sentiment": "negative", "events": ["insolvency"]},
    {"mention": "Velko", "sentiment": "neutral", "events": []},
]
NEWS = "\n".join(json.dumps({"language": "fi", "text": TEXT, "companies": [c]}) for c in COMPANIES)
IOB2 = "Eilen\tO\nVelko\tB-ORG\nkaatui\tO\n.\tO\n"
WORDS = [{"word": "Velko", "ner_1": "B-ORG"}, {"word": "kukkus", "ner_1": "O"}]
ESTNER = {"documents": [{"sentences": [{"words": WORDS}]}]}
TARGETS = [{"from": 6, "to": 11, "polarity": 2}]
SPANS = [{"value": "Velko", "start": 6, "end": 11, "label": "Positive"}]
FILES = {
    "names/turku-train.tsv names/turku-dev.tsv": IOB2,
    "names/EstNER_v1_dev.json names/EstNER_new_dev.json": json.dumps(ESTNER, indent=1),
    "news/headlines-fi-train.jsonl news/feeds-fi-dev.jsonl": NEWS,
    "news/written-fi-train.jsonl news/written-et-train.jsonl": NEWS,
    "news/generated-fi-train.jsonl news/generated-et-train.jsonl": NEWS,
    "sentiment/newsmtsc-train.jsonl": json.dumps({"sentence_normalized": TEXT, "targets": TARGETS}),
    "sentiment/SEntFiN.csv": f"Title,Decisions\n{TEXT},{{'Velko': 'neutral'}}\n",
    "sentiment/FinEntity.json": json.dumps([{"content": TEXT, "annotations": SPANS}] * 2),
    "subjects/yso-fi.tsv subjects/yso-sv.tsv subjects/yso-en.tsv": "<uri>\tkonkurssit\n",
    "subjects/library-train.tsv subjects/links-train.tsv": f"{TEXT}\t<uri>\n",
    "text/news-fi.txt text/news-et.txt text/news-en.txt text/law-et.txt.gz": TEXT,
    "text/headlines-fi.txt.gz text/web-fi.txt.gz text/answers-fi.txt.gz": TEXT,
    "text/parliament-et.txt.gz": TEXT,
}


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(RECIPE)
    names = "build", "markup", "network", "pruning", "sources", "targets"
    yield SimpleNamespace(**{name: __import__(name) for name in names})
    for file in RECIPE.glob("*.py"):  # or they would hide installed modules of the same names
        sys.modules.pop(file.stem, None)


@pytest.fixture
def base(make_encoder):
    folder = make_encoder(longest=400)
    config = json.loads((folder / "config.json").read_text())
    vocabulary = (folder / "vocab.txt").read_text("utf-8").splitlines()
    sizes = {"intermediate_size": 32, "vocab_size": len(vocabulary)}
    (folder / "config.json").write_text(json.dumps(config | sizes))
    return str(folder)


def test_every_stage_runs_and_the_package_reads_the_result(recipe, base, tmp_path, monkeypatch):
    for names, text in FILES.items():
        for file in (tmp_path / "data" / name for name in names.split()):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(
                gzip.compress(text.encode()) if file.suffix == ".gz" else text.encode()
            )
    marked = recipe.sources.marked
    monkeypatch.setattr(recipe.sources, "marked", lambda *a, **k: marked(*a, **k)[:1])
    folders = (tmp_path / name for name in ("data", "work", "out"))
    small = {"depth": 1, "cuts": ((1, 8),), "subwords": 212, "epochs": 1}
    build = recipe.build.Recipe(*folders, base, base, base, "fast", **small)
    for stage in recipe.build.STAGES:
        getattr(build, stage)()

    words = tokenize(TEXT).words
    [packed] = Encoder(str(build.out / "encoders/packaged")).encode([words])
    network = recipe.network.Network(build.work / "final").eval()
    assert (network.encoder.config.hidden_size, network.encoder.config.vocab_size) == (16, 212)
    for head in "names", "sentiment":
        exact = getattr(network([words]), head).detach().numpy()
        assert np.abs(packed.logits[head] - exact).max() < 0.1
    rules = open_model(str(build.out / "names/packaged/rules")).recogniser("cpu")
    assert [name.text for name in rules([Document(TEXT, language="fi")])[0]] == ["Velko"]
    assert open_model(str(build.out / "names/packaged/fast")).predictor("cpu")([words])[0].any()


def test_pruning_takes_the_neurons_that_do_nothing(recipe, base):
    network, words = recipe.network.Network(base).eval(), [tokenize(TEXT).words]
    for layer in network.encoder.encoder.layer:
        layer.output.dense.weight.data[:, ::2] = 0
    before, pruner = network(words).names, recipe.pruning.Pruner(network)
    before.square().sum().backward()
    pruner.gather()
    pruner.cut(heads=2, neurons=16)
    assert network.encoder.config.intermediate_size == 16
    assert torch.allclose(network.eval()(words).names, before, atol=0.02)


def test_marked_names_and_nouns_become_targets(recipe):
    line = "{A-ins,lay Velko Oy} kaatui | [A Yhtiö] on velkaa {B0 Lumixille}."
    document, targets = recipe.markup.parse(line, "fi"), recipe.targets
    example = targets.corrected(targets.unknown(tokenize(document.text).words), document, True)
    rows = dict(zip(example.words, example.sentiment, strict=True))
    assert [targets.CLASSES[at] for at in np.flatnonzero(rows["Yhtiö"])] == [
        *("negative", "insolvency", "layoffs and closures")
    ]
    assert np.isnan(rows["velkaa"]).all()
    tagged = [word for word, row in zip(example.words, example.names, strict=True) if 1 in row]
    assert tagged == ["Velko", "Oy", "Lumixille"]


def test_all_the_marked_text_parses(recipe):
    documents = recipe.sources.marked("*/*.txt")
    assert not [one.text for one in documents if {*"{}"} & {*one.text}]
