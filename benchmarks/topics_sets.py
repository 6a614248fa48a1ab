"""The sets of labelled documents that benchmarks/topics.py scores."""

import csv
import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import vihje
from vihje.document import Topic
from vihje.topics.labels import news_topics
from vihje.vocabulary import read_vocabulary

DEV_SETS = "sib-fi", "sib-et", "links-fi"
PER_LABEL = 15  # documents
YKL_CLASSES = [
    "32.1 32.2 32.3 32.7 35.4 36.2 37.1 37.4 37.5 37.6 37.8 38.4 38.6 38.7",
    "60.4 60.8 61.3 62.5 62.6 64.3 66.3 67.4 67.5 67.7 68.4 69.1 69.6",
    "00.6 05.4 06.2 06.6 07.2 15 29.5 31.3 49.2 55.5 58.2 73.9 76.3 78.4 79.3 85.3 99.3",
    "42.2 42.6 42.9 43.1 45.1 46.2 46.3 46.8 47.2 48.1 48.2 48.3 48.5",
]
EVENTS = {
    "insolvency": ("maksukyvyttömyys", "maksejõuetus"),
    "layoffs and closures": ("irtisanomiset", "koondamised"),
    "fines and sanctions": ("sakot", "trahvid"),
    "labour disputes": ("työtaistelut", "töötülid"),
    "crime and investigations": ("rikostutkinnat", "kriminaaluurimised"),
    "losses": ("tappiot", "kahjum"),
    "lawsuits": ("oikeusriidat", "kohtuvaidlused"),
}
NARROW = {
    "referendum": ("kansanäänestykset", "rahvahääletused"),
    "church": ("seurakunnat", "kogudused"),
    "animal": ("eläinten hyökkäykset", "loomade rünnakud"),
    "cosmetics": ("kosmetiikka", "kosmeetika"),
    "nuclear": ("ydinaseriisunta", "tuumadesarmeerimine"),
    "tsunami": ("tsunamit", "hiidlained"),
    "football": ("jalkapallo", "jalgpall"),
    "killing": ("henkirikokset", "tapmised"),
    "hurricane": ("hirmumyrskyt", "orkaanid"),
    "court": ("tuomarinimitykset", "kohtunike ametisse nimetamine"),
    "rap": ("räppärit", "räpparid"),
    "ai": ("tekoäly", "tehisaru"),
    "languages": ("kieltenopetus", "keeleõpe"),
    "golf": ("golf", "golf"),
    "sleep": ("uni", "uni"),
    "internet": ("yksityisyys verkossa", "privaatsus internetis"),
    "bats": ("lepakot", "nahkhiired"),
    "brexit": ("brexit", "Brexit"),
    "syria": ("Syyrian sota", "Süüria sõda"),
}


class Task(NamedTuple):
    labels: list[str]
    gold: list[vihje.Document]


def task_of(pairs, language, labels=(), most=PER_LABEL):
    """From pairs of a text and its label."""
    texts = defaultdict(list)
    for text, label in pairs:
        texts[label].append(text)
    gold = [
        vihje.Document(text, language=language, topics=[Topic(label)])
        for label, some in texts.items()
        for text in random.Random(0).sample(some, min(len(some), most))
    ]
    return Task(list(labels or texts), gold)


def dev_set(data, name):
    labels = (data / f"topics/{name}.labels.txt").read_text("utf-8").splitlines()
    return Task(labels, [*vihje.read(data / f"topics/{name}.jsonl")])


def ykl_classes(data):
    """Link descriptions under narrow library classes, named as YKL names them."""
    names = {
        c.uri.split(":")[-1]: c.label("fi") for c in read_vocabulary(data / "subjects/ykl.ttl")
    }
    links = [d for d in vihje.read(data / "subjects/links-train.tsv") if len(d.subjects) == 1]
    links = [(link.text, link.subjects[0].uri.split(":")[-1]) for link in links]
    for classes in map(str.split, YKL_CLASSES):
        pairs = ((t, names[one]) for t, code in links for one in classes if code.startswith(one))
        yield task_of(pairs, "fi")


def yso_subjects(data, corpus, language, fewest):
    """Sets of twelve subjects drawn by lot, with the documents that have just one of them."""
    vocabulary = read_vocabulary(data / f"subjects/yso-{language}.tsv")
    names = {concept.uri: concept.label(language) for concept in vocabulary}
    documents = [*vihje.read(data / f"subjects/{corpus}.tsv")]
    subjects = [{names[s.uri] for s in d.subjects if s.uri in names} for d in documents]
    counts = Counter(name for some in subjects for name in some)
    common = sorted(name for name in counts if counts[name] >= fewest)
    for seed in range(3):
        drawn = {*random.Random(seed).sample(common, 12)}
        found = ((d.text, some & drawn) for d, some in zip(documents, subjects, strict=True))
        yield task_of(((text, *one) for text, one in found if len(one) == 1), language, most=10)


def company_events(data, corpus, language):
    """News items that report one kind of trouble."""
    pairs = []
    for line in (data / f"news/{corpus}.jsonl").read_text("utf-8").splitlines():
        item = json.loads(line)
        kinds = {kind for company in item["companies"] for kind in company["events"]}
        if len(kinds) == 1 and (names := EVENTS.get(*kinds)):
            pairs.append((item["text"], names[language == "et"]))
    return task_of(pairs, language, most=25)


def articles(data, language, column):
    """The same news articles in each language, under the default topics or under narrow labels."""
    lines = (data / f"text/news-{language}.txt").read_text("utf-8").splitlines()
    table = Path(__file__).with_name("topics_articles.tsv").read_text("utf-8").splitlines()
    names = dict(zip(news_topics()["en"], news_topics()[language], strict=True))
    if column == "narrow":
        names = {name: pair[language == "et"] for name, pair in NARROW.items()}
    pairs = [
        (" ".join(lines[int(row["first"]) - 1 : int(row["last"])]), names[row[column]])
        for row in csv.DictReader(table[1:], delimiter="\t")
        if row[column]
    ]
    return task_of(pairs, language, names.values(), most=len(pairs))


def other_sets(data):
    """Each kind of set by its name."""
    return {
        "YKL classes, Finnish links": [*ykl_classes(data)],
        "YSO subjects, Finnish answers": [*yso_subjects(data, "library-train", "fi", 10)],
        "YSO subjects, Swedish titles": [*yso_subjects(data, "finna-sv-test", "sv", 5)],
        "Company troubles, Finnish headlines": [company_events(data, "headlines-fi-train", "fi")],
        "Company troubles, Estonian items": [company_events(data, "written-et-train", "et")],
        "Narrow labels, Finnish articles": [articles(data, "fi", "narrow")],
        "Narrow labels, Estonian articles": [articles(data, "et", "narrow")],
        "News topics, Finnish articles": [articles(data, "fi", "topic")],
        "News topics, Estonian articles": [articles(data, "et", "topic")],
        "News topics, English articles": [articles(data, "en", "topic")],
    }
