"""Fit the packaged scorer of links: python recipes/organisations.py DATA_FOLDER

Passages are linked against made-up registers, so no real register shapes the weights. It needs
the extra `classic`.
"""

import sys
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
from organisations_data import (
    FORMS,
    identity,
    make_register,
    read_foreign_news,
    read_marked,
    read_table,
)
from sklearn.linear_model import LogisticRegression

import vihje
from vihje import store
from vihje.learning.ranker import Ranker
from vihje.organisations.aliases import Aliases
from vihje.organisations.candidates import Finder
from vihje.organisations.evidence import evidence
from vihje.organisations.linker import SCORER
from vihje.organisations.passage import Passage
from vihje.organisations.register import Register

TAGGERS = "accurate", "fast"
NEWS, MARKED = 150, 400  # passages of each language
# How crowded with look-alikes each register is, and what share of the right answers it lacks.
REGISTERS = (0.05, 0), (0.3, 0), (0.6, 0), (0.3, 0.5)
PENALTY = 2


def corpora(data):
    """Each has registers of its own, as one may leave unmarked what the other links."""
    news = [one for language in FORMS for one in read_foreign_news(data, language, NEWS)]
    yield news + [one for language in FORMS for one in read_table(language)]
    yield [one for language in FORMS for one in read_marked(language, MARKED)]


def examples(documents, register):
    finder = Finder(register, Aliases.read([], register))
    for document in documents:
        passage, right = Passage(document), [*map(identity, document.metadata["right"])]
        [matches] = finder([passage], document.language)
        found = [(row, len(match.words)) for match in matches for row in match.candidates]
        longest = defaultdict(int, sorted(found))
        for (row, length), features in zip(found, evidence(passage, matches), strict=True):
            name = identity(register.names[row])
            # Shorter mentions are for grouping to find, and public bodies are not always marked.
            unmarked = "wrong" not in document.metadata and name not in right and not name[1]
            if length == longest[row] and not unmarked:
                yield features, name in right


def fit(tagged):
    chance = Random(0)
    rows = [
        row
        for documents in tagged
        for shape in REGISTERS
        for row in examples(documents, Register.of(make_register(documents, *shape, chance)))
    ]
    features, right = (np.array(column, np.float32) for column in zip(*rows, strict=True))
    print(f"{len(right):,} candidates, {right.sum():,.0f} of them right")
    # A penalty on the raw weights, or a feature that is seen a few times would outweigh all others.
    fitted = LogisticRegression(C=PENALTY**-1, solver="newton-cholesky").fit(features, right)
    weights = np.float32([*fitted.coef_[0], *fitted.intercept_])
    width = features.shape[1]
    return Ranker([width, 1], weights, np.zeros(width, np.float32), np.ones(width, np.float32))


def main(data):
    taggers = [vihje.Analyzer(only="names", names=tagger) for tagger in TAGGERS]
    scorer = fit([tagger.batch(corpus) for corpus in corpora(data) for tagger in taggers])
    sources = ["model-written, model-labelled passages", "NTREX-128 (CC BY-SA 4.0)"]
    store.save(scorer, SCORER, "organisations", "scorer", trained_on=sources)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
