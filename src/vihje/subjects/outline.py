"""The parts of a long document that a cataloguer reads first: title, keywords, abstract, headings.

No template is assumed. A line of the front matter is about the work if it is running text, or if
its words recur in the body. That leaves out authors, supervisors, dates and the fields of forms.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import compress, groupby
from operator import itemgetter
from typing import NamedTuple

from vihje.text.languages import LANGUAGES
from vihje.text.morphology import stem
from vihje.text.tokens import WORD

FRONT = 10_000  # characters that the front matter may fill, or a quarter of the document
RECURRING = 3  # times that a word must occur in the body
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
    genre, institution, keywords = _patterns(language)
    lines = _without_running_heads(_CITATION.sub("", text).splitlines())
    text = "\n".join(lines)
    cut = text.find("\n", min(FRONT, len(text) // 4)) + 1
    front, body = text[:cut], text[cut:]
    counts: Counter[str] = Counter()
    for word, count in Counter(WORD.findall(body.lower())).items():
        counts[_prefix(word, language)] += count
    if len(genre.findall(body)) < counts.total() / 100:  # or else the work is about theses
        body = genre.sub("", body)

    def recurs(line: str) -> bool:
        words = _content_words(line, language)
        recurring = sum(counts[_prefix(word, language)] >= RECURRING for word in words)
        return 2 * recurring >= len(words) > 0 and not genre.search(line)

    lines, is_kept = front.splitlines(), []
    for line in lines:
        goes_on = line[:1].islower() and is_kept[-1:] == [True]
        size = len(line.split())
        is_name = (line.istitle() and size < 5) or (institution.search(line) and size < 10)
        is_kept.append(not is_name and (goes_on or _is_prose(line) or recurs(line)))
    first_run = next(
        (run for kept, run in groupby(zip(is_kept, lines, strict=True), itemgetter(0)) if kept), ()
    )
    listed = keywords.findall(front) or filter(recurs, filter(_LIST.fullmatch, lines))
    return Outline(
        genre.sub("", "\n".join(line for _, line in first_run)),
        next(iter(listed), ""),
        "\n".join(dict.fromkeys(_HEADING.findall(text))),
        genre.sub("", "\n".join(compress(lines, is_kept))) + "\n" + body,
    )


def _without_running_heads(lines: list[str]) -> list[str]:
    """A line that recurs but for its page number, and is no running text, is kept only once."""
    keys = [line.strip("0123456789()/| \t") for line in lines]
    counts = Counter(key for key in keys if key[:1].isupper())
    heads = {
        k: keys.index(k) for k, n in counts.most_common(5) if n >= RUNNING_HEAD and not _is_prose(k)
    }
    return [line for at, line in enumerate(lines) if heads.get(keys[at], at) == at]


def _is_prose(line: str) -> bool:
    words = line.split()
    lower = sum(word[0].islower() for word in words)
    is_punctuated = line.rstrip().endswith((".", "-"))
    return lower >= (1 if is_punctuated else 5) and 2 * lower > len(words)


def _content_words(line: str, language: str) -> list[str]:
    stop_words = LANGUAGES[language].stop_words
    return [w for w in WORD.findall(line.lower()) if w[0].isalpha() and w not in stop_words]


def _prefix(word: str, language: str) -> str:
    """The forms of a word share this, and so do most compounds that begin with it."""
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
            rf"^\W*{either(known.keywords)}[:*\s]+(?=.*,)(.+(?:\n(?-i:[a-zà-ž]).*)?)", re.I | re.M
        ),
    )
