"""Fit the packaged scorer of links: python recipes/organisations.py DATA_FOLDER

Passages are linked against made-up registers, so no real register shapes the weights. It needs
the extra `classic`.
"""

import sys
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
import organisations_data as sources
from organisations_data import FORMS, identity
from sklearn.linear_model import LogisticRegression

import vihje
from vihje import store
from vihje.learning.ranker import Ranker
from vihje.organisations import KnowledgeBase, Linker
from vihje.organisations.candidates import generate_candidates
from vihje.organisations.features import features
from vihje.organisations.multinationals import doubtful_subsidiaries
from vihje.organisations.passage import Passage
from vihje.organisations.register import Register
from vihje.organisations.scoring import PACKAGED

FOREIGN, MARKED = 150, 400  # passages of each language
# How crowded with look-alikes each register is, and what share of the right answers it lacks.
REGISTERS = (0.05, 0), (0.3, 0), (0.6, 0), (0.3, 0.5)
PENALTY = 2
TRAINED_ON = [
    "model-written, model-labelled passages",
    "2,029 Finnish headlines with leads from nkrusch/fi-news-corpus, model-labelled",
    "NTREX-128 (CC BY-SA 4.0)",
]


def corpora(data):
    """Each with its registers. One corpus may leave unmarked what another links."""
    foreign = [one for code in FORMS for one in sources.read_foreign_news(data, code, FOREIGN)]
    written = [one for code in sorted(Linker.languages) for one in sources.read_table(code)]
    yield foreign + written, REGISTERS
    yield [one for code in FORMS for one in sources.read_marked(code, MARKED)], REGISTERS
    yield [*sources.read_finnish_news(data)], [(0.1, 0), (0.5, 0.2)]


def tagged(data):
    """The default tagger counts the most, and the fast one only against one register."""
    accurate, fast = (vihje.Analyzer(only="names", names=n, jobs=1) for n in ("accurate", "fast"))
    for corpus, registers in corpora(data):
        yield accurate.batch(corpus), registers
        if registers is REGISTERS:
            yield [one for one in fast.batch(corpus) if not one.error], registers[1:2]


def examples(documents, knowledge_base):
    for document in documents:
        labels, passage = document.metadata, Passage(document)
        right = [*map(identity, labels["right"])]
        [matches] = generate_candidates(knowledge_base, [passage], document.language)
        matches = [match for match in matches if match.candidates]
        doubtful = doubtful_subsidiaries(passage, matches)
        found = [(row, match.words) for match in matches for row in match.candidates]
        longest = defaultdict(int, sorted((row, len(words)) for row, words in found))
        for (row, words), own in zip(found, features(passage, matches), strict=True):
            name = identity(knowledge_base.entity(row).name)
            # Public bodies are not always marked, and shorter mentions are for grouping to find.
            is_unmarked = "wrong" not in labels and name not in right and not name[1]
            is_unknown = not {*words}.isdisjoint(labels.get("unknown", ()))
            # No register has a second company by a famous one's name, but a made-up one may.
            is_twin = own["tagged company"] and words[0] in labels.get("companies", ())
            is_twin = is_twin and name not in [*right, *map(identity, labels["wrong"])]
            is_skipped = is_unmarked or is_unknown or is_twin or row in doubtful
            if len(words) == longest[row] and not is_skipped:
                yield own, name in right


def fit(corpora):
    """The scorer, and each feature's weight by its name."""
    random, rows = Random(0), []
    for documents, registers in corpora:
        for shape in registers:
            register = Register.of(sources.make_register(documents, *shape, random))
            rows += examples(documents, KnowledgeBase(register))
    x, y = np.float64([[*own.values()] for own, _ in rows]), np.array([y for _, y in rows])
    print(f"{len(y):,} candidates, {y.sum():,} of them right")
    # A penalty on the raw weights, or a feature that is seen a few times would outweigh all others.
    fitted = LogisticRegression(C=1 / PENALTY, solver="newton-cholesky").fit(x, y)
    weights, width = np.float32([*fitted.coef_[0], *fitted.intercept_]), x.shape[1]
    scorer = Ranker([width, 1], weights, np.zeros(width, np.float32), np.ones(width, np.float32))
    return scorer, dict(zip(rows[0][0], fitted.coef_[0].astype(float).round(2), strict=True))


def save(scorer, weights):
    store.save(scorer, PACKAGED, "organisations", "scorer", trained_on=TRAINED_ON, features=weights)


if __name__ == "__main__":
    save(*fit(tagged(Path(sys.argv[1]))))
