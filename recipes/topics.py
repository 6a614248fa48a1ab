"""Build the weights of the default topic classifier. Run it again whenever the encoder changes.

python recipes/topics.py DATA [--keep-lexicon]

The lexicon is trained on Finna's titles with their YSO subjects, and on headlines with their leads.
The glossary is topics_glossary.tsv, which a language model wrote for the project. A row has the
names of a general topic, its narrower topics, and typical words in three languages.
"""

import csv
import gzip
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import click
import numpy as np
import torch
from scipy import sparse
from scipy.cluster.vq import kmeans2, vq
from torch.nn import functional

from vihje import store
from vihje.encoders import open_encoder
from vihje.encoders.weights import Weights
from vihje.text.tokens import WORD
from vihje.topics.classifier import ZeroShot
from vihje.topics.embedding import FOLDER, Embedder, packaged_embedder
from vihje.topics.labels import Label, news_topics
from vihje.topics.lexicon import Glossary, Lexicon, ProductQuantized, lexicon_keys
from vihje.topics.terms import norms, unit

SOURCES = [
    "Finna (CC0)",
    "YSO (CC BY 4.0)",
    "fi-news-corpus (MIT)",
    "Riigikogu speeches (CC BY-SA 3.0)",
    "a model-written glossary",
]
LEMMAS, WIDTH = 40_000, 160
STEPS, BATCH, SCALE, RATE = 7000, 512, 8, 0.08
NEWS_SHARE, SUBJECTS_SHOWN = 0.3, 0.3
SAMPLES = {"titles": 4000, "headlines": 2000, "speeches": 400, "concepts": 1500}
NEIGHBOURS = 25  # the sampled texts that join a topic's prototype


def read_lines(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in file]


def incidence(rows):
    """A matrix with a 1 for each item of each row, and the item of each column."""
    items, columns = np.unique([item for row in rows for item in row], return_inverse=True)
    indptr = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, indptr)), items


def bags_of_lemmas(records, concepts, headlines):
    """Matrices of titles, their subjects, concepts' labels, headlines and leads; and the keys."""
    numbers = {uri: number for number, uri in enumerate(concepts)}
    gold = [[numbers[uri] for uri in uris.split() if uri in numbers] for _, uris in records]
    subjects, used = incidence(gold)
    stories = [re.split(r"(?<=[.!?]) ", line, maxsplit=1) for line in headlines]
    heads, leads = zip(*(story for story in stories if len(story) == 2), strict=True)
    groups = [title for title, _ in records], np.array([*concepts.values()])[used], heads, leads
    keys_of = cache(lexicon_keys)
    texts = (WORD.findall(text.lower()) for group in groups for text in group)
    bags, keys = incidence([(*{key for word in text for key in keys_of(word)},) for text in texts])
    ends = np.cumsum([*map(len, groups)])
    counts = bags.sum(axis=0) + subjects.sum(axis=0) @ bags[ends[0] : ends[1]]
    kept = np.sort(np.argsort(-counts, kind="stable")[:LEMMAS])
    titles, *others = (bags[end - len(g) : end, kept] for g, end in zip(groups, ends, strict=True))
    return (titles, subjects, *others), keys[kept].astype(np.uint32)


def training_pairs(titles, subjects, labels, heads, leads):
    """Batches of a headline and its lead, or of a title with some subjects and other subjects."""
    random, indexed = np.random.default_rng(0), np.flatnonzero(subjects.sum(axis=1))
    for _ in range(STEPS):
        if random.random() < NEWS_SHARE:
            rows = random.integers(heads.shape[0], size=BATCH)
            yield heads[rows], leads[rows]
            continue
        rows = random.choice(indexed, BATCH)
        shown, asked = subjects[rows], subjects[rows]
        lots = random.random(shown.nnz)
        lots[random.integers(shown.indptr[:-1], shown.indptr[1:])] = 1  # one is always asked
        shown.data *= lots < SUBJECTS_SHOWN
        asked.data *= lots > 0.8
        yield titles[rows] + shown @ labels, asked @ labels


def train_lexicon(matrices, keys):
    """Contrastive training with in-batch negatives, by Adagrad with one rate for each lemma."""
    table = np.random.default_rng(0).normal(0, 0.03, (len(keys), WIDTH)).astype(np.float32)
    squares = np.full((len(keys), 1), 1e-8, np.float32)
    for pair in training_pairs(*matrices):
        bags = sparse.vstack(pair, format="csr")
        rows, columns = np.unique(bags.indices, return_inverse=True)
        bags = sparse.csr_array((bags.data, columns, bags.indptr))
        sums = torch.from_numpy(bags @ table[rows]).requires_grad_()
        left, right = functional.normalize(sums, eps=0.01).chunk(2)
        functional.cross_entropy(SCALE * left @ right.T, torch.arange(BATCH)).backward()
        gradients = bags.T @ sums.grad.numpy()
        squares[rows] += (gradients**2).mean(axis=1, keepdims=True)
        table[rows] -= RATE * gradients / np.sqrt(squares[rows])
    return Lexicon(keys, quantized(table / np.median(norms(table)), 4))


def quantized(vectors, group):
    """`group` dimensions to a byte, with each vector's length kept."""
    parts, random = unit(vectors).reshape(-1, group), np.random.default_rng(0)
    codebook = kmeans2(random.choice(parts, 50_000), 256, 15, minit="points", seed=random)[0]
    codes = vq(parts, codebook)[0].astype(np.uint8).reshape(len(vectors), -1)
    scales = norms(vectors) / norms(codebook[codes].reshape(vectors.shape))
    return ProductQuantized(codes, codebook, scales[:, 0].astype(np.float16))


def centred(vectors):
    return unit(vectors - vectors.mean(axis=0))


def build_embedder(samples, lexicon, embed):
    """Centre and whiten the encoder's vectors by the sampled texts, and add the glossary."""
    vectors = {kind: unit(embed(texts)) for kind, texts in samples.items()}
    phrase_centre, sentences = vectors.pop("concepts").mean(axis=0), [*vectors.values()]
    text_centre = np.average([v.mean(axis=0) for v in sentences], 0, [2, 2, 1]).astype(np.float32)
    variances, axes = np.linalg.eigh(np.cov(np.vstack([*map(centred, sentences)]).T))
    whitening = (axes * (variances / variances.mean() + 0.5) ** -0.25).astype(np.float32)
    embedder = Embedder(text_centre, phrase_centre, whitening, lexicon, None)
    finnish = np.vstack([centred(vectors["titles"]), centred(vectors["headlines"])])
    words = lexicon.embed(samples["titles"] + samples["headlines"])
    texts = embedder.unit_halves(np.hstack([finnish @ whitening, words]))
    return replace(embedder, glossary=build_glossary(embedder, texts, embed))


def build_glossary(embedder, texts, embed):
    """A prototype is the mean of a topic's typical words, nearest texts and narrower topics."""

    def phrases(strings):
        return embedder.whitened(embed(strings), embedder.phrase_centre)

    lines = read_lines(Path(__file__).with_name("topics_glossary.tsv"))
    rows = [*csv.DictReader(lines, delimiter="\t")]
    names = [[Label(name).words for name in row["names"].split(", ")] for row in rows]
    finnish = [f"{some[0]} {row['Finnish']}" for some, row in zip(names, rows, strict=True)]
    words = unit(embedder.lexicon.embed(finnish))
    english = centred(phrases([row["English"] for row in rows]))
    estonian = centred(np.array([phrases(row["Estonian"].split()).mean(axis=0) for row in rows]))
    nearest = np.argsort(-np.hstack([english, words]) @ texts.T)[:, :NEIGHBOURS]
    typical = unit(texts[nearest, : english.shape[1]].mean(axis=1))
    own = embedder.unit_halves(np.hstack([english + 0.7 * estonian + typical, words]))
    ids = [row["names"].split(", ")[0] for row in rows]
    narrower = np.array([np.isin(ids, row["narrower"].split()) for row in rows], np.float32)
    counts = narrower.sum(axis=1)
    prototypes = embedder.unit_halves(own + 1.5 * narrower @ own / counts.clip(1)[:, None])
    return Glossary(
        quantized(phrases([name for some in names for name in some]), 2),
        np.repeat(np.arange(len(rows), dtype=np.uint8), [*map(len, names)]),
        Weights.pack({"prototypes": prototypes, "narrower": counts}),
    )


def read_data(data):
    finna = sorted(data.glob("subjects/finna-train-*"))
    records = [line.split("\t") for path in finna for line in read_lines(path)]
    concepts = dict(line.split("\t")[:2] for line in read_lines(data / "subjects/yso-fi.tsv"))
    headlines = read_lines(data / "text/headlines-fi.txt.gz")
    speeches = read_lines(data / "text/parliament-et.txt.gz")
    pools = {
        "titles": [title for title, _ in records],
        "headlines": headlines,
        "speeches": [sentence for speech in speeches for sentence in speech.split(". ")[2:3]],
        "concepts": [*concepts.values()],
    }
    samples = {kind: pool[:: len(pool) // SAMPLES[kind]] for kind, pool in pools.items()}
    return (records, concepts, headlines), samples


def save(embedder):
    """The news topics are saved ready, so that a first run need not embed them."""
    store.save(embedder, FOLDER / "embedder", "topics", "embedder", trained_on=SOURCES)
    packaged_embedder.cache_clear()
    news = ZeroShot.of([*map(Label, news_topics()["fi"])])
    store.save(news, FOLDER / "news", "topics", "zero-shot")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--keep-lexicon", is_flag=True, help="The lexicon does not depend on the encoder.")
def main(data, keep_lexicon):
    corpora, samples = read_data(data)
    if keep_lexicon:
        lexicon = packaged_embedder().lexicon
    else:
        lexicon = train_lexicon(*bags_of_lemmas(*corpora))
    save(build_embedder(samples, lexicon, open_encoder().embed))


if __name__ == "__main__":
    main()
