"""Passages whose organisations are known, and made-up registers to link them against.

The tables in organisations/ are model-written and model-labelled: each passage has the registered
names that are `right` for it, and look-alikes that are `wrong`. The `-test` tables never train.
`fi-companies.tsv` gives the registered name of each company and union that real Finnish news often
mentions, or none for a foreign one. It is model-labelled too, and was not checked in a register.
"""

import csv
import json
import re
from functools import cache
from itertools import chain
from pathlib import Path
from random import Random

from vihje import Document
from vihje.organisations.reading import Entry, split_values
from vihje.text.base_form import base_form
from vihje.text.companies import NameFinder, split_name
from vihje.text.languages.organisations import AGENCIES
from vihje.text.tokens import WORD

TABLES = Path(__file__).with_name("organisations")
MARK = re.compile(r"\{([A-Z])[-0+] ([^{}]+)\}")
# A small company, a large one and an association, and how common each is taken to be.
FORMS = {"et": ["OÜ", "AS", "MTÜ"], "fi": ["Oy", "Oyj", "ry"]}
IN_REGISTER, IN_NEWS = (90, 1, 9), (4, 5, 1)
TAILS = {"et": ["Eesti", "Grupp", "Baltic"], "fi": ["Finland", "Group", "Suomi"]}
PREFIXES = {"et": "Advokaadibüroo", "fi": "Asianajotoimisto"}
TRADES = ["Invest", "Trans", "Service", "Consulting", "Auto", "Studio", "Partners", "Trade"]
ESTONIAN_CODES = {
    r"^SA |Sihtasutus": 90,
    r"\b(AS|OÜ)\b|(?i:aktsiaselts|osaühing|filiaal)": 10,
    r"MTÜ|Mittetulundus|(?i:liit$|erakond|koda$|klubi)": 80,
    r"(?i:valitsus|lasteaed|gümnaasium|loomaaed)": 75,
    r"Kullamaa|Tallinna (Keskk|Muusika|Nõmme|Kalamaja)": 75,
    "": 70,
}


def _rows(name):
    with (TABLES / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_table(language, suffix=""):
    return [
        Document(row.pop("text"), None, language, {k: split_values(v) for k, v in row.items()})
        for row in _rows(language + suffix)
    ]


def read_finnish_news(data):
    """Real items, in which a company that the table lacks is left out of training."""
    names = {
        one: row["name"] for row in _rows("fi-companies") for one in split_values(row["mention"])
    }
    finder, known = NameFinder(names), [*names.items()]
    for line in (data / "news/headlines-fi-train.jsonl").read_text("utf-8").splitlines():
        record, labels = (
            json.loads(line),
            {"right": [], "wrong": [], "unknown": [], "companies": []},
        )
        for mention in (company["mention"] for company in record["companies"]):
            bare = " ".join(split_name(mention)[0])
            found = [known[n] for n, span in finder.find(bare, "fi", True) if span.text == bare]
            for called, name in found:
                labels["right" if name else "wrong"].append(name or f"{called} Oy")
            labels["companies"] += WORD.findall(mention)
            if not found:
                labels["unknown"] += WORD.findall(mention)
        unions = (known[n][1] for n, _ in finder.find(record["text"], "fi"))
        labels["right"] += [name for name in unions if name.endswith(" ry")]
        yield Document(record["text"], None, "fi", labels)


def read_foreign_news(data, language, count):
    """Three sentences at a time, in which nothing is to be linked."""
    lines = (data / f"text/news-{language}.txt").read_text(encoding="utf-8").splitlines()
    texts = (" ".join(lines[at : at + 3]) for at in Random(0).sample(range(len(lines)), count))
    return [Document(text, None, language, {"right": (), "wrong": ()}) for text in texts]


def read_marked(language, count):
    """Passages that are marked for sentiment, with a registered name made up for each target."""
    files = sorted(TABLES.parent.glob(f"**/passages/{language}-*.txt"))
    lines = [line for file in files for line in file.read_text("utf-8").splitlines() if "{" in line]
    for line in Random(0).sample(lines, count):
        by_length = sorted(MARK.findall(line), key=lambda mark: len(mark[1].split()))
        right = [_registered(mention.split(), language) for mention in dict(by_length).values()]
        yield Document(MARK.sub(r"\2", line), None, language, {"right": right})


def _registered(words, language):
    name = base_form(words, language)
    if name[0].islower() or name.endswith(AGENCIES) or split_name(name)[1]:
        return name
    random = Random(name)
    small, large, _ = FORMS[language]
    [form] = random.choices(FORMS[language], IN_NEWS)
    tail, trade = random.choice(TAILS[language]), random.choice(TRADES)
    names = name, f"{PREFIXES[language]} {name}", f"{name} {tail}", f"{name} {trade}"
    # The news shortens the names of large companies the most.
    rates = {small: (85, 5, 7, 3), large: (68, 2, 20, 10)}.get(form, (1, 0, 0, 0))
    return f"{random.choices(names, rates)[0]} {form}"


def identity(name):
    """The same, whichever side the legal form is on."""
    words, form = split_name(name)
    return tuple(words), form


def make_register(documents, crowding, left_out, random):
    """The documents' organisations, but for a share left out, among look-alikes."""
    listed = {
        name: document.language if document.language in FORMS else "fi"
        for document in documents
        for name in (*document.metadata["right"], *document.metadata.get("wrong", ()))
    }
    names = {identity(one[0]): one for one in listed.items() if random.random() >= left_out}
    taken = {identity(name)[0] for name in listed}
    tagged = {
        _base(name.text, document.language): document.language
        for document in documents
        for name in document.names
        if name.type == "ORG"
    }
    owned = {word.lower() for name in (*tagged, *listed) for word in name.split()[:1]}
    others = [
        _namesakes(name, _country(code, random), crowding, random) for name, code in tagged.items()
    ]
    others += [_look_alikes(document, owned, crowding, random) for document in documents]
    for name in chain(*others):
        if identity(name)[0] not in taken:
            names[identity(name)] = name, "et"  # unless its legal form says otherwise
    return [_entry(number, *one) for number, one in enumerate(names.values())]


@cache
def _base(phrase, language):
    return base_form(phrase.split(), language)


def _country(language, random):
    return language if language in FORMS else random.choice([*FORMS])


def _with_form(name, country, random):
    return f"{name.title()} {random.choices(FORMS[country], IN_REGISTER)[0]}"


def _namesakes(name, country, crowding, random):
    """Unrelated companies that share an organisation's name, or its first word.

    A register checks new names against known ones, so an exact namesake is rare.
    """
    first, tail = name.split()[0], random.choice(TAILS[country])
    rates = {name: 1 / 6, f"{name} {tail}": 1 / 20, f"{PREFIXES[country]} {name}": 1 / 40}
    rates |= {first: 1 / 6} | {f"{first} {trade}": 1 / 4 for trade in TRADES}
    for other, rate in rates.items():
        if not split_name(name)[1] and random.random() < crowding * rate:
            yield _with_form(other, country, random)
    if first.isupper() and first.isalpha() and len(first) > 2 and random.random() < crowding / 8:
        yield " ".join(f"{letter}qq" for letter in first)  # a public body with these initials


def _look_alikes(document, owned, crowding, random):
    """Companies named after the document's other words, people and places."""
    language, words = document.language, WORD.findall(document.text)
    country = _country(language, random)
    others = (name for name in document.names if name.type not in ("ORG", "DATE"))
    names = [_base(name.text, language) for name in others if random.random() < crowding / 2]
    for at, word in enumerate(words):
        base = _base(word, language)
        names += [base] * (random.random() < crowding / 2)
        if random.random() < crowding / 40:
            names.append(_base(" ".join(words[at : at + 2]), language))
        if word[0].isupper() and base.lower() not in owned and random.random() < crowding / 20:
            names.append(f"{PREFIXES[country]} {base}")
        while word[0].isupper() and random.random() < crowding * 0.7:
            other = random.choice(random.choice([TRADES + TAILS[country], words]))
            names.append(f"{base} {other}")
    return [_with_form(n, country, random) for n in names if n.split()[0].lower() not in owned]


def _entry(number, name, language):
    if (form := split_name(name)[1]) and not name.endswith(("filiaal", "sivuliike")):
        language = form.language or language
    if language == "fi":
        return Entry(name, f"{number:07}-0")
    start = next(code for pattern, code in ESTONIAN_CODES.items() if re.search(pattern, name))
    return Entry(name, f"{start}{number:06}")
