import importlib.util
from pathlib import Path

import numpy as np
import pytest

from vihje import Document, store
from vihje.topics.embedding import Embedder
from vihje.topics.labels import Label

pytest.importorskip("torch")


@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
def test_the_recipe_in_miniature(gold, tmp_path):
    path = Path(__file__).parents[2] / "recipes" / "topics.py"
    spec = importlib.util.spec_from_file_location("topics_recipe", path)
    spec.loader.exec_module(recipe := importlib.util.module_from_spec(spec))
    recipe.STEPS, recipe.BATCH = 60, 16
    texts, labels = [r["text"] for r in gold], [r["topics"][0]["label"] for r in gold]
    records, concepts = [*zip(texts, labels, strict=True)], {label: label for label in labels}
    headlines = [f"{text} {text}" for text in texts]
    lexicon = recipe.train_lexicon(*recipe.bags_of_lemmas(records, concepts, headlines))
    fits = lexicon.embed(texts) @ lexicon.embed([*concepts]).T
    assert [[*concepts][best] for best in fits.argmax(axis=1)] == labels

    def embed(strings):
        return np.random.default_rng(len(strings)).random((len(strings), 384), np.float32)

    built = recipe.build_embedder(dict.fromkeys(recipe.SAMPLES, texts), lexicon, embed)
    store.save(built, tmp_path, "topics", "embedder")
    embedder = store.load(tmp_path, "topics", {"embedder": Embedder})
    weights, _ = embedder.labels([*map(Label, concepts)], "cpu")
    assert np.isfinite(embedder.documents([Document(texts[0])], "cpu") @ weights.T).all()
