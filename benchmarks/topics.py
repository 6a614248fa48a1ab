"""Topics: accuracy, adaptation, calibration, the study's classifiers, and speed.

python benchmarks/topics.py DATA [TABLE]...

The tables are accuracy, adaptation, scores, others, study, svd and speed. To compare with an
earlier version, put it on PYTHONPATH and ask for any but svd.
"""

import random
import time
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click
import numpy as np
from topics_sets import DEV_SETS, articles, dev_set, other_sets

import vihje
from vihje import training
from vihje.document import Topic
from vihje.vocabulary import read_vocabulary

STUDY = [
    "label=name",
    "label=template",
    "label=subjects",
    "measure=pearson",
    "onto=words",
    "document=keywords,space=words",
    "document=subjects,space=words",
    "space=tfidf",
    "space=subjects",
    "document=text+keywords,label=template+name,space=encoder+words",
]


def analyze(documents, topics, **settings):
    return vihje.Analyzer(only="topics", topics=topics, **settings).batch(documents)


def hits(gold, found):
    return [g.topics[0].label == f.topics[0].label for g, f in zip(gold, found, strict=True)]


def accuracy(gold, topics, **settings):
    return fmean(hits(gold, analyze(gold, topics, **settings)))


def adapted(task, collection, *scored, examples=()):
    """The accuracy on each scored set, after training on the collection without its labels."""
    data = [*examples, *(vihje.Document(d.text, language=d.language) for d in collection)]
    with TemporaryDirectory(ignore_cleanup_errors=True) as model:
        training.train("topics", data, model, topics=task.labels)
        return [accuracy(gold, model) for gold in scored]


def by_label(task):
    return {x: [d for d in task.gold if d.topics[0].label == x] for x in task.labels}


def joined(task, picks):
    """Longer documents, each made of texts drawn from the given labels. The first is its gold."""
    groups, draw = by_label(task), random.Random(0).choice
    return [
        vihje.Document(
            " ".join(draw(groups[label]).text for label in labels),
            language=task.gold[0].language,
            topics=[Topic(labels[0])],
        )
        for labels in picks
    ]


def accuracies(task):
    yield "The default", accuracy(task.gold, task.labels)
    yield "Adapted to the same texts, unlabelled", *adapted(task, task.gold, task.gold)
    draw = random.Random(0).choices
    picks = [[label] * 5 + draw(task.labels, k=5) for label in draw(task.labels, k=40)]
    yield "Ten texts joined, five of them on the topic", accuracy(joined(task, picks), task.labels)


def adaptation(task):
    odd, even = task.gold[1::2], task.gold[::2]
    yield "The default", (default := accuracy(odd, task.labels))
    yield "Adapted to the other half", *adapted(task, even, odd)
    yield "The same, with 50 of those labelled", *adapted(task, even[50:], odd, examples=even[:50])
    yield "The same, with all of those labelled", *adapted(task, [], odd, examples=even)
    groups = by_label(task._replace(gold=even))
    largest, *others = sorted(groups.values(), key=len, reverse=True)
    rest = [document for document in even if document not in largest]
    for name, part in {
        "One topic has 80%": largest + rest[: len(largest) // 4],
        "Two topics are absent": [d for d in even if d not in others[0] + others[1]],
    }.items():
        own, everything = adapted(task, part, part, odd)
        yield f"{name}: change on that collection", own - accuracy(part, task.labels)
        yield f"{name}: change on the scored half", everything - default


def scores(task):
    found = analyze(task.gold, task.labels)
    best = np.array([document.topics[0].score for document in found])
    gaps = np.bincount((best * 10).astype(int), best - hits(task.gold, found))
    yield "Expected calibration error", np.abs(gaps).sum() / len(best)
    kept = [label for at, label in enumerate(task.labels) if at % 3]
    best = np.array([document.topics[0].score for document in analyze(task.gold, kept)])
    listed = np.array([document.topics[0].label in kept for document in task.gold])
    for threshold in 0.5, 0.7:
        yield (
            f"Texts of removed labels that stay under {threshold}",
            fmean(best[~listed] < threshold),
        )
        yield f"Other texts that reach {threshold}", fmean(best[listed] >= threshold)
    pairs = [random.Random(seed).sample(task.labels, 2) for seed in range(50)]
    found = analyze(joined(task, (pair * 2 for pair in pairs)), task.labels, threshold=0.3)
    sets = [{topic.label for topic in document.topics} for document in found]
    right = sum(len(some & {*pair}) for some, pair in zip(sets, pairs, strict=True))
    yield (
        "Texts of two topics joined: F1 at 0.3",
        2 * right / (sum(map(len, sets)) + 2 * len(pairs)),
    )


def svd_sizes(task):
    from vihje.encoders import open_encoder
    from vihje.topics.baselines.reduction import MAX_SIZE, truncated_svd
    from vihje.topics.terms import unit

    embed = open_encoder().embed
    texts, labels = unit(embed([d.text for d in task.gold])), embed(task.labels)
    y = [task.labels.index(document.topics[0].label) for document in task.gold]

    def share_right(axes):
        return np.mean((texts @ axes @ unit(labels @ axes).T).argmax(axis=1) == y)

    axes = truncated_svd(texts, labels, MAX_SIZE)
    yield "Nearest label by cosine", share_right(np.eye(texts.shape[1]))
    yield "With `svd=auto`", share_right(truncated_svd(texts, labels, None))
    yield "With the best size", max(share_right(axes[:, :k]) for k in range(1, MAX_SIZE + 1))


def print_row(*cells):
    print("|", " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells), "|")


def print_header(*names):
    print()
    print_row("", *names)
    print("|---" * (len(names) + 1) + "|")


def on_dev_sets(measure):
    def table(data):
        print_header(*DEV_SETS, "Mean")
        for row in zip(*(measure(dev_set(data, name)) for name in DEV_SETS), strict=True):
            values = [value for _, value in row]
            print_row(row[0][0], *values, fmean(values))

    return table


def others(data):
    print_header("Documents", "Accuracy")
    means = []
    for name, tasks in other_sets(data).items():
        means.append(fmean(accuracy(task.gold, task.labels) for task in tasks))
        print_row(name, sum(len(task.gold) for task in tasks), means[-1])
    print_row("Mean", "", fmean(means))


def study(data):
    labels, gold = dev_set(data, "sib-fi")
    gold, subjects = gold[:400], str(data / "subjects/yso-fi.tsv")
    print_header("Accuracy")
    for settings in STUDY:
        options = dict(pair.split("=") for pair in settings.split(","))
        with TemporaryDirectory(ignore_cleanup_errors=True) as model:
            given = {"options": options, "topics": labels, "subjects": subjects}
            training.train("topics", gold, model, method="similarity", **given)
            print_row(f"`{settings}`", accuracy(gold, model, subjects=subjects))


def speed(data):
    sentences, stories = dev_set(data, "sib-fi").gold[:300], articles(data, "fi", "topic").gold
    lines = (data / "text/news-fi.txt").read_text("utf-8")
    concepts = [concept.label("fi") for concept in read_vocabulary(data / "subjects/yso-fi.tsv")]
    analyzer = cache(lambda count: vihje.Analyzer(only="topics", topics=concepts[::30][:count]))
    print_header("Milliseconds of CPU time a document")
    for name, count, documents in [
        ("Sentences", 10, sentences[:150]),
        ("Sentences, 1,000 labels", 1000, sentences[150:]),
        ("Articles", 10, stories),
        ("A book", 10, [vihje.Document(lines * 5, language="fi")]),
    ]:
        analyzer(count)("Kissat kehräävät.")
        start = time.process_time()
        analyzer(count).batch(documents)
        print_row(name, f"{1000 * (time.process_time() - start) / len(documents):.1f}")


TABLES = {
    "accuracy": on_dev_sets(accuracies),
    "adaptation": on_dev_sets(adaptation),
    "scores": on_dev_sets(scores),
    "others": others,
    "study": study,
    "svd": on_dev_sets(svd_sizes),
    "speed": speed,
}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("tables", nargs=-1, type=click.Choice([*TABLES]))
def main(data, tables):
    for name in tables or TABLES:
        TABLES[name](data)


if __name__ == "__main__":
    main()
