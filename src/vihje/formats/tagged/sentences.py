"""Sentences of tagged tokens as documents, and two corpus formats: CoNLL-U and EstNER's JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from vihje.document import Document, Name, batches
from vihje.errors import problem
from vihje.formats.decoding import read_lines, read_text

SENTENCES_PER_DOCUMENT = 20  # used when a file marks no document boundaries
# Estonian corpora have finer types than ours, and some that are not names.
ESTONIAN_TYPES = {"GPE": "LOC", "GEP": "LOC", "PROD": "PRO", "EVE": "EVENT"}
NOT_NAMES = {"TITLE", "TIME", "MONEY", "PERCENT", "MUU", "UNK"}
CONLLU_TAG = re.compile(r"(?:^|\|)(?:NER?|name)=([^|]+)", re.IGNORECASE)


class Token(NamedTuple):
    word: str
    tag: str
    space: str = " "


Sentence = Sequence[Token]


def documents(path: Path, groups: Sequence[list[Sentence]], tokenized: bool) -> Iterator[Document]:
    """A document for each group of sentences, with a sentence on each line."""
    if len(groups) == 1:
        groups = [*batches(groups[0], SENTENCES_PER_DOCUMENT, 1, lambda _: 0)]
    for number, sentences in enumerate(filter(None, groups), 1):
        lines, spans, at = [], list[tuple[int, int, str]](), 0
        for sentence in sentences:
            end, open_type = at, None
            for word, tag, space in sentence:
                # As conlleval reads tags, a stray I begins a name. IOB1, IOBES and BILOU work too.
                prefix, _, kind = tag.upper().partition("-")
                start = spans.pop()[0] if prefix in "IEL" and kind == open_type else end
                spans += [(start, end + len(word), kind)] if kind else []
                end, open_type = end + len(word + space), kind if kind and prefix in "BI" else None
            lines.append("".join(token.word + token.space for token in sentence).rstrip(" "))
            at += len(lines[-1]) + 1
        text, metadata = "\n".join(lines), {"tokenized": True} if tokenized else {}
        names = [Name(start, end, text[start:end], type=kind) for start, end, kind in spans]
        yield Document(text, f"{path.name}:{number}", metadata=metadata, names=names)


def _map_tag(estonian: str) -> str:
    prefix, _, kind = estonian.upper().partition("-")
    return f"{prefix}-{ESTONIAN_TYPES.get(kind, kind)}" if kind not in {"", *NOT_NAMES} else "O"


def read_conllu(path: Path) -> Iterator[Document]:
    """Read names from tags like `NE=B-Per` in the last column. With no tags, `names` is None."""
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
            tag = CONLLU_TAG.search(cells[9])
            tagged |= bool(tag)
            if place[3]:  # an empty node is not in the text
                continue
            if int(place[1]) > covered:
                space = "" if "SpaceAfter=No" in cells[9] else " "
                sentence.append(Token(cells[1], "O", space))
                covered = int(place[2] or 0)  # the words within a token such as "ettei" follow it
            if tag and sentence and sentence[-1].tag == "O":
                sentence[-1] = sentence[-1]._replace(tag=_map_tag(tag[1]))
    for document in documents(path, groups, tokenized=False):
        yield document if tagged else replace(document, names=None)


def read_estner(path: Path) -> Iterator[Document]:
    """Read EstNER's JSON, taking each word's outermost tag from `ner_1`."""

    def tokens(sentence: Any) -> Sentence:
        return [Token(word["word"].strip(), _map_tag(word["ner_1"])) for word in sentence["words"]]

    try:
        groups = [[*map(tokens, d["sentences"])] for d in json.loads(read_text(path))["documents"]]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"this is not whole EstNER JSON ({type(error).__name__}: {error})"
        raise problem(path, cause, "Copy the file again.") from error
    return (replace(d, language="et") for d in documents(path, [[], *groups], tokenized=True))
