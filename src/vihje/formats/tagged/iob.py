"""IOB2, as in CoNLL: a token and its tag on each line, and an empty line after each sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from pathlib import Path

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.decoding import read_lines
from vihje.formats.destinations import destination
from vihje.formats.tagged.sentences import Sentence, Token, documents
from vihje.text.languages import LANGUAGES
from vihje.text.tokens import TOKEN, sentences

SUFFIXES = {".conll", ".iob", ".iob2", ".bio"}
SHARED_SUFFIXES = {".tsv", ".txt", ".csv", ""}
TAG = re.compile(r"O|[BIESLU]-[^\W\d]\S*", re.IGNORECASE)
START, SAMPLE = "-DOCSTART-", 200
FINER_MARKS = {"<HEADLINE>": [START, "O"], "<INGRESS>": [], "<BODY>": []}
CELLS = {sep: re.compile(rf'"((?:[^"\t]|"")+)"(?![^{sep}])|([^{sep}]+)') for sep in "\t ;,"}


def separator(path: Path) -> str | None:
    """Return the column separator if the file starts like IOB2, and otherwise None."""
    lines = list(islice(read_lines(path), SAMPLE))
    for delimiter in CELLS:
        rows = [row for line in lines if (row := _cells(line, delimiter)) and not _is_comment(line)]
        outside = any(cell in ("O", "o", START) for row in rows for cell in row)
        if outside and 2 * sum(map(_is_token, rows)) > len(rows):
            return delimiter
    return None


def read(path: Path) -> Iterator[Document]:
    delimiter = separator(path) or "\t"
    lines = enumerate(read_lines(path), 1)
    rows = [(number, _cells(line, delimiter)) for number, line in lines if not _is_comment(line)]
    first = next((at for at, (_, row) in enumerate(rows) if _is_token(row)), 0)  # after headers
    column = _tag_column([row for _, row in rows[first:]])
    is_numbered = all(row[0].isdigit() for _, row in rows[first:] if row and START not in row)
    word_column = int(is_numbered and column > 1)
    groups: list[list[Sentence]] = [[]]
    sentence: list[Token] = []
    for number, row in [*rows[first:], (0, [])]:
        if row and START not in row:
            if len(row) <= column or not TAG.fullmatch(row[column]):
                cause = f"{delimiter.join(row)!r:.60} is not a token and a tag"
                raise problem(path, cause, "Tags are O, B-TYPE and I-TYPE.", f"line {number}")
            sentence.append(Token(row[word_column], row[column]))
            continue
        groups[-1] += [sentence] if sentence else []
        sentence = []
        if row:
            groups.append([])
    return documents(path, groups, tokenized=True)


def write(documents: Iterable[Document], path: Path) -> None:
    texts = (f"{START}\tO\n\n{''.join(_lines(document))}" for document in documents)
    with destination(path) as stream:
        stream.writelines(text.encode(errors="replace") for text in texts)


def _lines(document: Document) -> Iterator[str]:
    """Yield a document's lines. Tokens are split at name boundaries, and names never split."""
    text, names = document.text, document.names or []
    if document.metadata.get("tokenized"):
        pattern, ends = re.compile(r"\S+"), {line.end() for line in re.finditer(r".*\S", text)}
    else:
        language = str(document.language) if document.language in LANGUAGES else "fi"
        pattern, ends = TOKEN, {end for _, end in sentences(text, language)}
    cuts = sorted({0, len(text), *(at for name in names for at in (name.start, name.end))})
    spans = [token.span() for piece in pairwise(cuts) for token in pattern.finditer(text, *piece)]
    tags, reached = ["O"] * (len(spans) + 1), 0
    for name in sorted(names, key=lambda name: (name.start, -name.end)):
        if name.start >= reached:  # IOB2 cannot hold a name within a name
            first, last = (bisect_left(spans, (at, 0)) for at in (name.start, name.end))
            tags[first:last] = [f"{'BI'[at > first]}-{name.type}" for at in range(first, last)]
            reached = name.end
    for at, (start, end) in enumerate(spans):
        yield f"{''.join(text[start:end].split())}\t{tags[at]}\n"
        if at + 1 == len(spans) or (end in ends and not tags[at + 1].startswith("I-")):
            yield "\n"


def _cells(line: str, delimiter: str) -> list[str]:
    """Split a line, telling a spreadsheet's quoted cells from CoNLL's quotation mark tokens."""
    found = CELLS[delimiter].findall(line.strip())
    cells = [*filter(None, (quoted.replace('""', '"') or bare.strip() for quoted, bare in found))]
    if len(cells) == 1 and cells[0] in FINER_MARKS:
        return FINER_MARKS[cells[0]]
    return [START, "O"] if cells and cells[0].upper().strip("-") == START.strip("-") else cells


def _is_comment(line: str) -> bool:
    return line.startswith("# ") and not _is_token(line.split())


def _is_token(row: list[str]) -> bool:
    return len(row) <= 10 and any(TAG.fullmatch(cell) for cell in row[1:])


def _tag_column(rows: list[list[str]]) -> int:
    """The first column of tags that are not phrase chunks. Later ones hold nested names."""
    rows = [row for row in rows if row and START not in row]
    for column in range(1, max(map(len, rows[:SAMPLE]), default=0)):
        cells = [row[column] for row in rows if len(row) > column]
        if "B-NP" not in cells and 2 * sum(bool(TAG.fullmatch(c)) for c in cells) > len(rows):
            return column
    return 1
