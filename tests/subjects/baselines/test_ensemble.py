import shutil
from typing import get_args, get_type_hints
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje.errors import VihjeError
from vihje.learning.sparse import Csr
from vihje.subjects import METHODS
from vihje.subjects.baselines.ensemble import Local
from vihje.subjects.baselines.mean import HeldOut, Suggestions, fit_residual, search_weights
from vihje.subjects.methods import open_models

TEXT = "Yhtiö rakentaa tuulivoimaloita rannikolle, ja linnut väistävät lapoja"
PETS = "<http://x/a>\tkissa\n<http://x/b>\tkoira\n"


def test_it_trains_the_studys_members_itself(train, scores):
    model = train("ensemble")
    ensemble = open_models(model)["fi"]
    kinds = [type(source.model) for source in ensemble.sources]
    assert kinds == [METHODS[name] for name in ("attentionxml", "maui", "vsm")]
    assert sum(ensemble.weights) == pytest.approx(1)
    assert scores(model, TEXT, limit=2).keys() <= {"birds", "companies", "wind-power"}


def test_it_is_the_weighted_mean_of_copies_of_its_sources(train, scores, model, documents):
    sources = [train("vsm"), train("nn-ensemble", source=["maui", "vsm"]), model]
    ensemble = train("ensemble", documents, source=sources)
    votes = [scores(source, TEXT) for source in sources]
    weights = open_models(ensemble)["fi"].weights
    for source in sources[:2]:
        shutil.rmtree(source)
    found = scores(ensemble.rename(ensemble.with_name("moved")), TEXT)
    expected = {
        name: sum(weight * own.get(name, 0) for weight, own in zip(weights, votes, strict=True))
        for name in set().union(*votes)
    }
    assert found == pytest.approx(expected, abs=2e-4)


def test_a_folder_that_is_named_like_a_method_is_meant(train, documents, tmp_path, monkeypatch):
    train("maui").rename(tmp_path / "vsm")
    monkeypatch.chdir(tmp_path)
    [source] = open_models(train("ensemble", documents, source="vsm"))["fi"].sources
    assert type(source.model) is METHODS["maui"]


def test_a_large_corpus_has_a_sample_for_the_weights_and_one_for_maui(train, monkeypatch):
    monkeypatch.setattr("vihje.subjects.training_set.SAMPLE", (16, 10_000))
    monkeypatch.setattr(
        "vihje.subjects.baselines.ensemble.search_weights", spy := Mock(wraps=search_weights)
    )
    maui = open_models(train("ensemble", source=["maui", "vsm"]))["fi"].sources[0].model
    assert [len(one.gold) for one in spy.call_args.args[0]] == [8, 8]
    assert maui.reranker.ranker


def test_every_method_can_be_a_source():
    assert set(get_args(get_type_hints(Local)["model"])) == set(METHODS.values())


def test_members_have_not_seen_the_documents_that_weights_are_fitted_on(train, write, monkeypatch):
    """No two documents share a word or a concept, so only memory could get one right."""
    vocabulary = write("many.tsv", "".join(f"<http://x/{n}>\tkäsite{n}\n" for n in range(30)))
    corpus = write("corpus.tsv", "".join(f"laji{n}\t<http://x/{n}>\n" for n in range(30)))
    monkeypatch.setattr(
        "vihje.subjects.baselines.ensemble.search_weights", spy := Mock(wraps=search_weights)
    )
    model = open_models(train("ensemble", corpus, vocabulary, source=["vsm"]))["fi"]
    rounds = spy.call_args.args[0]
    assert sum(len(one.gold) for one in rounds) == 30
    assert sum(one.dcg([1]) for one in rounds) == 0
    assert len(model.frequencies()) == 30  # and in the end they learn from all


def test_weights_are_not_fitted_on_a_sources_own_training_file(train, model, caplog):
    assert open_models(train("ensemble", source=[model, "maui"]))["fi"].weights == [0.5, 0.5]
    assert "was trained on indexed.tsv, so the weights stay equal" in caplog.text


def test_a_sources_concepts_are_matched_by_uri(train, scores, write):
    corpus = "Naukuu\t<http://x/a>\nHaukkuu\t<http://x/b>\nHirnuu\t<http://x/c>\n"
    source = train("vsm", write("old.tsv", corpus), write("v.tsv", PETS + "<http://x/c>\thepo\n"))
    later = write(
        "later.ttl",
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
        "<http://x/a> a s:Concept; <http://www.w3.org/2002/07/owl#deprecated> true;"
        "  s:prefLabel 'kissa'; <http://purl.org/dc/terms/isReplacedBy> <http://x/z> .\n"
        "<http://x/c> a s:Concept; s:prefLabel 'hepo' .\n"
        "<http://x/z> a s:Concept; s:prefLabel 'katti' .\n",
    )
    ensemble = train("ensemble", write("new.tsv", corpus), later, source=source)
    assert scores(ensemble, "Naukuu, haukkuu ja hirnuu").keys() == {"z", "c"}


def test_unfit_sources(train, model, write):
    with pytest.raises(VihjeError, match=r"tfidf: there is no such source.*vsm, maui"):
        train("ensemble", source=["tfidf"])
    with pytest.raises(VihjeError, match=r"this source is for 'fi'\. Give one for 'et'"):
        train("ensemble", source=[model], language="et")
    files = write("one.tsv", "Tuulivoima\t<http://x/a>\n"), write("vocabulary.tsv", PETS)
    with pytest.raises(VihjeError, match="no concept of the vocabulary"):
        train("ensemble", *files, source=[model, "vsm"])


def ranking(scores):
    texts, concepts = np.indices(scores.shape)[0].ravel(), np.argsort(-scores)
    return Csr.from_coo(texts, concepts.ravel(), -np.sort(-scores).ravel(), scores.shape)


def held_out(seed, *sources):
    """A round in which each source is a function of whether a concept is right, and of noise."""
    random = np.random.default_rng(seed)
    right = random.random((200, 30)) < 0.1
    votes = Suggestions.of(
        [ranking(source(right, random.random(right.shape))) for source in sources]
    )
    gold = Csr.from_lists([np.flatnonzero(row) for row in right], 30)
    return HeldOut(votes, gold, np.zeros((30, 1)))


@given(st.integers(0, 100), st.floats(0.05, 1))
@settings(max_examples=5)
def test_the_search_finds_the_source_that_knows_however_faint(seed, scale):
    one = held_out(seed, lambda _, noise: noise, lambda right, noise: scale * (right + noise) / 2)
    weights = search_weights([one], 2, 60)
    assert one.dcg(weights) >= 0.98 * one.dcg([0, 1])


def test_the_network_learns_what_no_weights_can():
    sources = (lambda _, noise: noise), (lambda right, noise: (~right + noise) / 2)
    taught, new = held_out(0, *sources), held_out(1, *sources)
    features, right = (
        new.suggestions.features([0.5, 0.5], new.concept_stats),
        new.gold.at(new.suggestions.cells),
    )
    assert np.allclose(
        fit_residual([], [0.5, 0.5], 8, 8)(features), new.suggestions.mean([0.5, 0.5])
    )
    probabilities = fit_residual([taught], [0.5, 0.5], 32, 8)(features)
    assert np.mean((probabilities > 0.5) == right) > 0.98
