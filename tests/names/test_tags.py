from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje.document import Name
from vihje.encoders.tokens import tokenize
from vihje.names.tags import decode, gold_tags, with_document_prior


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10_000), st.integers(0, 4))
def test_decoding_finds_the_likeliest_valid_tags(seed, length):
    probabilities = np.random.default_rng(seed).dirichlet(np.ones(5), length).astype(np.float32)
    valid = [
        tags
        for tags in product(range(5), repeat=length)
        if all(
            tag in (0, 1, 3) or before in (tag, tag - 1)
            for before, tag in zip((0, *tags), tags, strict=False)
        )
    ]
    decoded = [0] * length
    for first, last, kind, _ in decode("a" * length, probabilities):
        decoded[first:last] = [2 * kind + 1] + [2 * kind + 2] * (last - first - 1)
    assert tuple(decoded) == max(valid, key=lambda tags: probabilities[range(length), tags].prod())


def test_gold_names_grow_to_tokens_and_the_outer_one_counts():
    tokens = tokenize("Otsikko\nTurun yliopiston UPM:n")
    names = [Name(8, 13, type="LOC"), Name(8, 24, type="ORG"), Name(25, 28, type="ORG")]
    assert tokens.words == ["Otsikko", ".", "Turun", "yliopiston", "UPM:n"]
    assert gold_tags(tokens.spans, names, ["ORG", "LOC"]).tolist() == [0, 0, 1, 2, 1]


def test_a_doubtful_word_follows_its_other_mentions():
    probabilities = np.float32([[0.01, 0.01, 0.98], [0.55, 0.45, 0], [0.55, 0.45, 0]])
    assert with_document_prior(["Kuusela", "Kuuselan", "Muuten"], probabilities).argmax(
        axis=1
    ).tolist() == [2, 1, 0]
