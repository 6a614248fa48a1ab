from itertools import count

import pytest

import vihje


@pytest.fixture
def train(examples, tmp_path):
    """Trains on the examples, unless other data or another vocabulary is given."""
    numbers = count()

    def train(method, data=examples / "indexed.tsv", vocab=examples / "vocabulary.ttl", **more):
        out = tmp_path / f"{method}-{next(numbers)}"
        vihje.train("subjects", data, out, method=method, vocab=vocab, **{"language": "fi"} | more)
        return out

    return train


@pytest.fixture
def scores(suggest):
    def scores(model, text, **settings):
        found = suggest(model, text, **{"language": "fi", "limit": 100} | settings)
        return {subject.uri.rpartition("/")[2]: subject.score for subject in found}

    return scores


@pytest.fixture
def documents(examples):
    """The examples in memory, where they have no file name."""
    return list(vihje.read(examples / "indexed.tsv"))
