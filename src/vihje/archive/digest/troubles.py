"""What kind of trouble a sentence tells of: a packaged label list, run through `topics`."""

from collections.abc import Sequence
from pathlib import Path

from vihje.config import Settings
from vihje.document import Document
from vihje.formats.tables import read_tables
from vihje.steps import STEPS

OTHER = "other"
LIKELY = 0.3  # the least probability of a kind that is not "other"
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


def troubles(sentences: Sequence[Document], device: str = "cpu") -> list[str]:
    kinds = [OTHER] * len(sentences)
    for path in sorted(Path(__file__).parent.glob("troubles-*.tsv")):
        language = path.stem.rpartition("-")[2]
        if own := [at for at, one in enumerate(sentences) if one.language == language]:
            (table,) = read_tables(path, "label".__eq__)
            named = {label: kind for _, (kind, label, _) in table.rows}
            settings = Settings(topics=(str(path),), limit=1, threshold=LIKELY, device=device)
            found = STEPS["topics"](settings)([sentences[at] for at in own])
            for at, best in zip(own, found, strict=True):
                kinds[at] = named[best[0].label] if best else OTHER
    return kinds
