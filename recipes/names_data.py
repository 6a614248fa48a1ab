"""The gold data and the unlabelled text that the packaged name taggers learn from."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from vihje.document import Document
from vihje.formats.decoding import read_lines
from vihje.formats.tagged import read_tagged
from vihje.text.dictionary import dictionary

INNER_CAPITAL = re.compile(r"[a-zäöõü,] [A-ZÄÖÕÜ][a-zäöõü]")
TITLES, STATUTES = 25_000, 4_000


def gold(data: Path) -> dict[str, list[Document]]:
    """EstNER's training files are not used: its dev files train, but for every ninth document."""
    names = data / "names"
    estonian = [
        *read_tagged(names / "EstNER_v1_dev.json"),
        *read_tagged(names / "EstNER_new_dev.json"),
    ]
    return {
        "fi-train": [*read_tagged(names / "turku-train.tsv")],
        "fi-dev": [*read_tagged(names / "turku-dev.tsv")],
        "et-train": [document for at, document in enumerate(estonian) if at % 9 != 3],
        "et-dev": estonian[3::9],
    }


def unlabelled(data: Path) -> Iterator[tuple[str, str]]:
    """Each text after its source, which begins with the language."""
    for language in "fi", "et":
        news = read_lines(data / f"text/news-{language}.txt")
        while passage := " ".join(map(str.strip, islice(news, 16))):
            yield f"{language}-news", passage
        for file in sorted(Path(__file__).with_name("passages").glob(f"{language}-*.txt")):
            for line in read_lines(file):
                yield f"{language}-written", re.sub(r"\{\S+ |\}", "", line)
    for source in "library", "links":
        for line in read_lines(data / f"subjects/{source}-train.tsv"):
            yield f"fi-{source}", line.partition("\t")[0]
    for source, file, count in (
        ("fi-titles", "subjects/finna-train-1.tsv.gz", TITLES),
        ("et-law", "text/law-et.txt.gz", STATUTES),
    ):
        texts = {line.partition("\t")[0] for line in read_lines(data / file)}
        naming = sorted(filter(INNER_CAPITAL.search, texts))
        yield from ((source, text) for text in Random(0).sample(naming, min(count, len(naming))))


def vocabulary(pieces: list[str]) -> list[str]:
    """Those of an encoder's pieces that are Finnish or Estonian words."""
    known = [dictionary("fi"), dictionary("et")]
    return sorted(
        piece
        for piece in pieces
        if piece.isalpha() and any(piece in words or piece.lower() in words for words in known)
    )
