"""CoNLL-U treebanks, with names as `NE=B-Per` or `NER=B-PER` in the last column."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.decoding import read_lines
from vihje.formats.tagged.sentences import Sentence, Token, documents, our_tag

NAME = re.compile(r"(?:^|\|)(?:NER?|name)=([^|]+)", re.IGNORECASE)


def read(path: Path) -> Iterator[Document]:
    """The text gets its original spacing. With no tag in the file, `names` is left unknown."""
    groups: list[list[Sentence]] = [[]]
    sentence: list[Token] = []
    tagged, covered = False, 0
    for number, line in enumerate([*read_lines(path), ""], 1):
        cells = line.strip().split("\t")
        if line.startswith("# newdoc"):
            groups.append([])
        elif not line.strip():
            groups[-1] += [sentence] if sentence else []
            sentence, covered = [], 0
        elif not line.startswith("#"):
            place = re.fullmatch(r"(\d+)(?:-(\d+)|(\.\d+))?", cells[0])
            if not place or len(cells) != 10:
                cause = "this is not a numbered word with ten columns"
                raise problem(path, cause, "Separate them by tabs.", f"line {number}")
            tag = NAME.search(cells[9])
            tagged |= bool(tag)
            if place[3]:  # an empty node is not in the text
                continue
            if int(place[1]) > covered:
                space = "" if "SpaceAfter=No" in cells[9] else " "
                sentence.append(Token(cells[1], "O", space))
                covered = int(place[2] or 0)  # the words within a token such as "ettei" follow it
            if tag and sentence and sentence[-1].tag == "O":
                sentence[-1] = sentence[-1]._replace(tag=our_tag(tag[1]))
    for document in documents(path, groups, tokenized=False):
        yield document if tagged else replace(document, names=None)
