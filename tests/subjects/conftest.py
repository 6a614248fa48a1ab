import shutil

import pytest

import vihje


@pytest.fixture(scope="session")
def model(examples, tmp_path_factory):
    out = tmp_path_factory.mktemp("subjects")
    vihje.train("subjects", examples / "indexed.tsv", out, vocab=examples / "vocabulary.ttl")
    return out


@pytest.fixture
def own(model, tmp_path):
    """A copy of the model, to change."""
    return shutil.copytree(model, tmp_path / "own")


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def suggest():
    def suggest(source, text, **settings):
        return vihje.Analyzer(only="subjects", subjects=source, **settings)(text).subjects

    return suggest
