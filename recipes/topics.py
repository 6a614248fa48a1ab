"""Build the background of the default topic classifier: a Finnish lexicon and a glossary.

python recipes/topics.py DATA

The lexicon is trained on Finna's titles and their YSO subjects. The glossary is
topics_glossary.tsv, which a language model wrote for the project: on each line the names of a
general topic, a tab, and phrases that are typical of it.
"""

from pathlib import Path

import click
import numpy as np
import torch
from scipy import sparse
from scipy.cluster.vq import kmeans2, vq
from torch.nn import functional

import vihje
from vihje import store
from vihje.encoders import Encoder
from vihje.encoders.weights import Weights
from vihje.text.tokens import WORD
from vihje.topics.algebra import lengths, unit
from vihje.topics.background import FOLDER, Background, Coded, Glossary, Lexicon, terms
from vihje.vocabulary import read_vocabulary

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CONCEPTS, LEMMAS, WIDTH, TITLES = 12_000, 22_000, 96, 15_000
EPOCHS, BATCH, SHARPNESS = 3, 1024, 6
random = np.random.default_rng(0)


def incidence(rows):
    """A matrix with a 1 for each item of each row, and the item of each column."""
    items, columns = np.unique([item for row in rows for item in row], return_inverse=True)
    bounds = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, bounds)), items


def commonest(counts, number):
    return np.argsort(-counts, kind="stable")[:number]


def read_finna(data):
    """Titles, their commonest concepts as a matrix, and those concepts' labels by language."""
    labels = {
        code: {c.uri: c.label(code) for c in read_vocabulary(data / f"subjects/yso-{code}.tsv")}
        for code in ("fi", "en")
    }
    known, numbers, titles, rows = labels["fi"].keys() & labels["en"].keys(), {}, [], []
    for path in sorted(data.glob("subjects/finna-train-*")):
        for record in vihje.read(path):
            titles.append(record.text)
            uris = (subject.uri for subject in record.subjects if subject.uri in known)
            rows.append([numbers.setdefault(uri, len(numbers)) for uri in uris])
    subjects, uris = incidence(rows)[0], [*numbers]
    kept = commonest(subjects.sum(axis=0), CONCEPTS)
    return titles, subjects[:, kept], {c: [labels[c][uris[at]] for at in kept] for c in labels}


def train_lexicon(titles, subjects, labels):
    """The words of a title and of some of its subjects should pick out one more subject."""
    texts = [
        [key for word in WORD.findall(text) for key in terms(word)] for text in titles + labels
    ]
    words, keys = incidence(texts)
    counts = words[: len(titles)].sum(axis=0) + subjects.sum(axis=0) @ words[len(titles) :]
    kept = commonest(counts, LEMMAS)
    of_titles, of_labels = words[: len(titles), kept], words[len(titles) :, kept]
    torch.manual_seed(0)
    table = (0.03 * torch.randn(LEMMAS, WIDTH)).requires_grad_()
    optimizer = torch.optim.Adagrad([table], lr=0.08)

    def embed(bags):
        rows, starts = (torch.from_numpy(part).long() for part in (bags.indices, bags.indptr[:-1]))
        sums = functional.embedding_bag(rows, table, starts, mode="sum", sparse=True)
        return functional.normalize(sums)

    indexed = np.flatnonzero(subjects.sum(axis=1))
    order = np.concatenate([random.permutation(indexed) for _ in range(EPOCHS)])
    for batch in np.array_split(order, len(order) // BATCH):
        given = subjects[batch]
        hidden = random.integers(given.indptr[:-1], given.indptr[1:])
        asked = of_labels[given.indices[hidden]]
        given.data[hidden] = 0
        given.data *= random.random(given.nnz) < 0.3
        logits = embed(of_titles[batch] + given @ of_labels) @ embed(asked).T
        optimizer.zero_grad()
        functional.cross_entropy(SHARPNESS * logits, torch.arange(len(batch))).backward()
        optimizer.step()
    vectors = table.detach().numpy()
    sizes = lengths(vectors) / np.median(lengths(vectors))
    return Lexicon(keys[kept].astype(np.uint32), coded(unit(vectors) * sizes**2, 4))


def coded(vectors, group):
    """`group` numbers to a byte, with each vector's length kept."""
    parts = unit(vectors).reshape(-1, group)
    codebook = kmeans2(random.choice(parts, 100_000), 256, 20, minit="points", seed=random)[0]
    codes = vq(parts, codebook)[0].astype(np.uint8).reshape(len(vectors), -1)
    scales = lengths(vectors) / lengths(codebook[codes].reshape(vectors.shape))
    return Coded(codes, codebook, scales[:, 0].astype(np.float16))


def around(queries, keys, values, count):
    """For each query, the direction of the values of its nearest keys."""
    return unit(values[np.argpartition(-queries @ keys.T, count)[:, :count]].mean(axis=1))


def build(titles, subjects, labels, news, embed):
    lexicon = train_lexicon(titles, subjects, labels["fi"])
    sample = np.random.default_rng(0).permutation(len(titles))[:TITLES]
    texts, concepts = embed(news + [titles[at] for at in sample]), embed(labels["en"])
    text_centre = texts[: len(news) + TITLES // 5].mean(axis=0)
    phrase_centre = concepts.mean(axis=0)
    texts, concepts = texts - texts.mean(axis=0), unit(concepts - phrase_centre)
    concept_words = unit(lexicon.sums(labels["fi"]))
    cues, prototypes = [], []
    for line in Path(__file__).with_name("topics_glossary.tsv").read_text("utf-8").splitlines():
        names, phrases = line.split("\t")
        typical = embed(phrases.split(", ")) - phrase_centre
        centre = unit(typical.mean(axis=0, keepdims=True))
        meaning = centre + unit(embed([phrases]) - phrase_centre) + around(centre, texts, texts, 60)
        words = around(typical, concepts, concept_words, 3).mean(axis=0)
        prototypes.append(np.concatenate([unit(meaning[0]), unit(words)]))
        cues.append(unit(np.vstack([embed(names.split(", ")) - phrase_centre, typical])))
    owners = np.repeat(np.arange(len(cues), dtype=np.uint8), [*map(len, cues)])
    packed = Weights.pack({"prototypes": np.array(prototypes)})
    glossary = Glossary(coded(np.vstack(cues), 2), owners, packed)
    background = Background(ENCODER, text_centre, phrase_centre, lexicon, glossary)
    sources = [
        "Finna (CC0)",
        "YSO (CC BY 4.0)",
        "NTREX-128 (CC BY-SA 4.0)",
        "a model-written glossary",
    ]
    store.save(background, FOLDER, "topics", "background", trained_on=sources)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data):
    encoder = Encoder(ENCODER)
    news = (data / "text/news-en.txt").read_text("utf-8").splitlines()
    build(*read_finna(data), news, lambda texts: unit(encoder.embed(texts)))


if __name__ == "__main__":
    main()
