"""The parts of a long document that a cataloguer reads first: title, keywords, abstract, headings.

No template is assumed. A line of the front matter is about the work if it is running text, or if
its words recur in the body. That leaves out authors, supervisors, dates and the fields of forms.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import compress
from typing import NamedTuple

from vihje.text.languages import LANGUAGES
from vihje.text.morphology import stem
from vihje.text.tokens import WORD

FRONT_MATTER = 10_000  # characters that the front matter may fill, or a quarter of the document
MIN_RECURRENCES = 3  # times that a word must occur in the body, or fewer in a short one
RUNNING_HEAD = 5  # times that a line occurs if it is at the top or foot of every page
_CITATION = re.compile(r"\((?=[^()]{0,200}\b(?:19|20)\d\d)[^()]{0,300}\)")
_HEADING = re.compile(r"^(?:#+|\d\d?(?:\.\d\d?){0,3}\.?) +([A-ZÀ-Ž].{2,60})$", re.M)
_LIST = re.compile(r"(?:[\w+#-]{2,}(?: [\w+#-]{2,}){0,2}, ){2,}[^,.:]{0,50}\.?")


class Outline(NamedTuple):
    title: str
    keywords: str
    headings: str
    text: str  # all that is about the work, which begins with the title and the abstract


def outline(text: str, language: str) -> Outline:
    (genre, institution, keywords), stop_words = _patterns(language), LANGUAGES[language].stop_words
    lines = _without_running_heads(_CITATION.sub("", text).splitlines())
    text = "\n".join(lines)
    cut = text.find("\n", min(FRONT_MATTER, len(text) // 4)) + 1
    front, body = text[:cut], text[cut:]
    counts: Counter[str] = Counter()
    for word, count in Counter(WORD.findall(body.lower())).items():
        counts[_prefix(word, language)] += count
    min_count = min(MIN_RECURRENCES, 1 + counts.total() // 500)
    if len(genre.findall(body)) < 5 + counts.total() / 100:  # or else the work is about theses
        body = genre.sub("", body)

    def frequencies(line: str) -> list[int]:
        """In the body, of the line's content words."""
        words = (word for word in WORD.findall(line.lower()) if word[0].isalpha())
        return [counts[_prefix(word, language)] for word in words if word not in stop_words]

    def recurs(line: str) -> bool:
        found = frequencies(line)
        return 2 * sum(n >= min_count for n in found) >= len(found) > 0 and not genre.search(line)

    def is_name(line: str) -> bool:
        if line.istitle() and len(line.split()) < 5:
            return min(frequencies(line), default=0) < min_count**2  # or else it is a short title
        return bool(institution.search(line)) and len(line.split()) < 10

    lines, is_kept = front.splitlines(), list[bool]()
    for line in lines:
        is_continuation = line[:1].islower() and is_kept[-1:] == [True]
        is_kept.append(not is_name(line) and (is_continuation or _is_prose(line) or recurs(line)))
    start = is_kept.index(True) if any(is_kept) else 0
    end = [*is_kept, False].index(False, start)
    listed = keywords.findall(front) or filter(recurs, filter(_LIST.fullmatch, lines))
    return Outline(
        genre.sub("", "\n".join(lines[start:end])),
        next(iter(listed), ""),
        "\n".join(dict.fromkeys(_HEADING.findall(text))),
        genre.sub("", "\n".join(compress(lines, is_kept))) + "\n" + body,
    )


def has_title_page(text: str, language: str) -> bool:
    """Whether some short lines at the beginning name a kind of thesis and a school."""
    genre, institution, _ = _patterns(language)
    lines = "\n".join(line for line in text[:1000].splitlines()[:-1] if len(line) < 80)
    return lines.count("\n") > 2 and bool(genre.search(lines) and institution.search(lines))


def _without_running_heads(lines: list[str]) -> list[str]:
    """A line that recurs but for its page number, and is no running text, is kept only once."""
    keys = [line.strip("0123456789()/| \t") for line in lines]
    counts = Counter(key for key in keys if key[:1].isupper())
    heads = (key for key, count in counts.most_common(5) if count >= RUNNING_HEAD)
    first = {key: keys.index(key) for key in heads if not _is_prose(key)}
    return [line for at, line in enumerate(lines) if first.get(keys[at], at) == at]


def _is_prose(line: str) -> bool:
    words = line.split()
    lower = sum(word[0].islower() for word in words)
    is_punctuated = line.rstrip().endswith((".", "-"))
    return lower >= (1 if is_punctuated else 5) and 2 * lower > len(words)


def _prefix(word: str, language: str) -> str:
    """A key that the forms of a word share, as do most compounds that begin with it."""
    return stem(word, language)[:6]


@cache
def _patterns(language: str) -> tuple[re.Pattern[str], ...]:
    """Finders of a kind of thesis, of a school, and of the keywords after their heading."""

    def either(words: Iterable[str]) -> str:
        return f"(?:{'|'.join(sorted(words))})"

    known = LANGUAGES[language]
    return (
        re.compile(rf"\b(?:pro )?{either(known.genres)}\w*", re.I),
        re.compile(rf"{either(known.institutions)}\b", re.I),
        re.compile(
            rf"^\W{{0,4}}{either(known.keywords)}[:*\s]+(?=.*[,;])(.+(?:\n(?-i:[a-zà-ž]).*)?)",
            re.I | re.M,
        ),
    )
