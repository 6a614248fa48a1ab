"""Passages whose organisations are known, and made-up registers to link them against.

The tables in organisations/ are model-written and model-labelled: each passage has the registered
names that are `right` for it, and look-alikes that are `wrong`. The `-test` tables never train.
"""

import csv
import re
from dataclasses import replace
from pathlib import Path
from random import Random

from sentiment_data import written

from vihje import Document
from vihje.organisations.reading import Entry, several
from vihje.organisations.variants import profile
from vihje.text.base_form import base_form
from vihje.text.languages.organisations import AGENCIES
from vihje.text.tokens import WORD

TABLES = Path(__file__).with_name("organisations")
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


def read_table(language, suffix=""):
    with (TABLES / f"{language}{suffix}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        Document(row.pop("text"), None, language, {k: several(v) for k, v in row.items()})
        for row in rows
    ]


def read_foreign_news(data, language, count):
    """Three sentences at a time, in which nothing is to be linked."""
    lines = (data / f"text/news-{language}.txt").read_text(encoding="utf-8").splitlines()
    texts = (" ".join(lines[at : at + 3]) for at in Random(0).sample(range(len(lines)), count))
    return [Document(text, None, language, {"right": (), "wrong": ()}) for text in texts]


def read_marked(language, count):
    """The passages of the sentiment recipe, with a registered name made up for each target."""
    return [
        replace(document, organisations=None, metadata={"right": right})
        for document in Random(0).sample(list(written(language)), count)
        if (right := [_registered(one, language) for one in document.organisations])
    ]


def _registered(organisation, language):
    words = max((mention.text.split() for mention in organisation.mentions), key=len)
    name = base_form(words, language)
    if name[0].islower() or name.endswith(AGENCIES) or profile(name).form:
        return name
    chance = Random(name)
    small, large, _ = FORMS[language]
    [form] = chance.choices(FORMS[language], IN_NEWS)
    tail, trade = chance.choice(TAILS[language]), chance.choice(TRADES)
    names = name, f"{PREFIXES[language]} {name}", f"{name} {tail}", f"{name} {trade}"
    # The news shortens the names of large companies the most.
    rates = {small: (85, 5, 7, 3), large: (68, 2, 20, 10)}.get(form, (1, 0, 0, 0))
    return f"{chance.choices(names, rates)[0]} {form}"


def identity(name):
    """The same, whichever side the legal form is on."""
    known = profile(name)
    return tuple(known.words), known.form


def make_register(documents, crowding, left_out, chance):
    """The documents' organisations, but for a share left out, among look-alikes."""
    listed = {
        name: document.language
        for document in documents
        for name in (*document.metadata["right"], *document.metadata.get("wrong", ()))
    }
    names = {identity(one[0]): one for one in listed.items() if chance.random() >= left_out}
    taken = {identity(name)[0] for name in listed}
    for document in documents:
        for name in _look_alikes(document, crowding, chance):
            if identity(name)[0] not in taken:
                names[identity(name)] = name, document.language
    return [_entry(number, *one) for number, one in enumerate(names.values())]


def _look_alikes(document, crowding, chance):
    """Companies named after the document's words, people and places, as in a real register."""
    language, words = document.language, WORD.findall(document.text)
    named = " ".join(name.text for name in document.names if name.type == "ORG").split()
    for name in document.names:
        base = base_form(name.text.split(), language)
        if name.type not in ("ORG", "DATE") and chance.random() < crowding / 2:
            yield f"{base} {FORMS[language][0]}"
        elif " " in base and not profile(base).form and chance.random() < crowding / 8:
            more = chance.choice(TRADES + TAILS[language])
            yield f"{base} {more} {chance.choices(FORMS[language], IN_REGISTER)[0]}"
    for at, word in enumerate(words):
        if word.isupper() and word.isalpha() and len(word) > 2 and chance.random() < crowding / 20:
            yield " ".join(f"{letter}qq" for letter in word)  # a public body with these initials
        phrases = [[word]] * (chance.random() < crowding / (20 if word in named else 2))
        phrases += [words[at : at + 2]] * (chance.random() < crowding / 40)
        names = [base_form(phrase, language) for phrase in phrases]
        if word[0].isupper() and word not in named and chance.random() < crowding / 20:
            names.append(f"{PREFIXES[language]} {base_form([word], language)}")
        while word[0].isupper() and chance.random() < crowding * 0.7:
            other = chance.choice(chance.choice([TRADES, TAILS[language], words, words]))
            names.append(f"{base_form([word], language)} {other}")
        for name in names:
            yield f"{name.title()} {chance.choices(FORMS[language], IN_REGISTER)[0]}"


def _entry(number, name, language):
    if not name.endswith(("filiaal", "sivuliike")):
        language = profile(name).language or language
    if language == "fi":
        return Entry(name, f"{number:07}-0")
    start = next(code for pattern, code in ESTONIAN_CODES.items() if re.search(pattern, name))
    return Entry(name, f"{start}{number:06}")
