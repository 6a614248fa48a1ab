"""What kind of trouble a sentence tells of: a packaged label list, run through `topics`.

One sentence is little for `topics` to go on, so each label also has cues, such as `pankrot`. It
chooses among the labels with a cue in the sentence, and with none it has to be sure.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vihje.config import Settings
from vihje.document import Document
from vihje.formats.tables import read_tables
from vihje.steps import STEPS

LISTS = {code: Path(__file__).with_name(f"troubles-{code}.tsv") for code in ("fi", "et")}
OTHER = "other"
LIKELY = 0.6  # the least probability of a kind that has no cue
# How much each kind weighs when news is put in order, as a lender would see it.
GRAVITY = {
    "insolvency": 1.0,
    "crime and investigations": 0.9,
    "fines and sanctions": 0.8,
    "lawsuits": 0.7,
    "losses": 0.7,
    "layoffs and closures": 0.7,
    "accidents": 0.6,
    "pollution": 0.6,
    "security breaches": 0.6,
    "faults and outages": 0.5,
    "labour disputes": 0.5,
    OTHER: 0.5,
}


class Trouble(NamedTuple):
    kind: str
    cues: re.Pattern[str]


def troubles(sentences: Sequence[Document]) -> list[str]:
    kinds = [OTHER] * len(sentences)
    for language, path in LISTS.items():
        if own := [at for at, one in enumerate(sentences) if one.language == language]:
            known = labels(language)
            step = STEPS["topics"](Settings(topics=(str(path),), limit=len(known)))
            for at, ranked in zip(own, step([sentences[at] for at in own]), strict=True):
                cued = [one for one in ranked if known[one.label].cues.search(sentences[at].text)]
                if best := cued or [one for one in ranked if (one.score or 0) >= LIKELY]:
                    kinds[at] = known[best[0].label].kind
    return kinds


def nameless(sentence: str, whole: Document) -> Document:
    """A sentence without its organisations, or any news on a bank would look like insolvency."""
    names = {span.text for one in whole.organisations or [] for span in one.mentions}
    rest = sentence
    for name in sorted(names, key=lambda name: (-len(name), name)):
        rest = rest.replace(name, "")
    return Document(rest.strip() or sentence, language=whole.language)


def labels(language: str) -> dict[str, Trouble]:
    (table,) = read_tables(LISTS[language], "label".__eq__)
    return {
        label: Trouble(kind, re.compile("|".join(cues.split()), re.IGNORECASE))
        for _, (kind, label, _, cues) in table.rows
    }
