"""Companies' names and registry codes: how they are compared, and found in a text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from vihje.document import Span
from vihje.text.dictionary import dictionary
from vihje.text.languages import LANGUAGES
from vihje.text.languages.legal_forms import LEGAL_FORMS, LegalForm
from vihje.text.languages.organisations import BRANCH, SUFFIXES, TRADES
from vihje.text.spelling import folded, readings
from vihje.text.tokens import WORD

# Estonia's codes have eight digits, and Finland's a hyphen before the last. A spreadsheet drops
# that hyphen and the leading zeros.
REGISTRY_CODE = re.compile(r"(?i:(FI|EE) ?)?(\d{5,7})([-–‑]?)(\d)\b")
# What a register adds to a name in brackets: a former name, or an abbreviation.
PARENTHESIS = re.compile(
    r"\((?:en[dt]\w*\.? (?P<former>.+)|(?P<acronym>[A-ZÄÖÕÜ]{3,6})(?=\)\s?\S{0,4}$))\)"
)
_AS_NUMBER = re.compile(r"(\d+)[.,]0|(\d{1,3}(?:[ ,.]\d{3})+)")
_DOTTED_FORM = re.compile(r" (?:(A)/(S)|([Rr])\.([YyFf])\.?)(?!\w)")
_CAPITALISED = re.compile(rf"(?=[^\W_a-zà-ÿа-я])(?<![\w-]){WORD.pattern}")
# Endings that may be a case or a part of the name, so that a base form may have one too many.
_DOUBTFUL_ENDINGS = re.compile(r"(?<=\w{3})(?:(?<=[aeiouyäö])[aänt]|(?<![aeiouyäö])i){1,4}$")


def plain_code(cell: str) -> str:
    """A code that a spreadsheet shows as a number, without its separators and decimals."""
    number = _AS_NUMBER.fullmatch(cell)
    return re.sub(r"\D", "", number[1] or number[2]) if number else cell


def code_spellings(typed: str) -> tuple[str, ...]:
    """Return the codes that the input may mean, likeliest first: `1120389` is `0112038-9`."""
    if not (match := REGISTRY_CODE.fullmatch(plain_code(typed).replace(" ", ""))):
        return ()
    country, digits, hyphen, check = match.groups("")
    finnish = f"{digits:0>7}-{check}"
    return (finnish,) if hyphen or country.upper() == "FI" else (digits + check, finnish)


def name_words(name: str) -> list[str]:
    """The words of a name, folded."""
    return WORD.findall(folded(_DOTTED_FORM.sub(r" \1\2\3\4", name)))


@lru_cache(maxsize=1 << 14)
def split_name(name: str) -> tuple[list[str], LegalForm | None]:
    """The folded words of the name itself, and its legal form, which may be on either side."""
    words, form = name_words(PARENTHESIS.sub("", name) if "(" in name else name), None
    if len(words) > 2 and words[-1] in BRANCH:
        words = words[:-2]
    while len(words) > 1 and words[-1] in LEGAL_FORMS:
        form, words = form or LEGAL_FORMS[words[-1]], words[:-1]
    for length in 2, 1:
        first = LEGAL_FORMS.get(" ".join(words[:length])) if len(words) > length else None
        # The `AS` of `AS Ehitus OÜ` is someone's initials.
        if first and (form in (None, first) or (form and not form.language)):
            return words[length:], first
    return words, form


def short_name(words: list[str]) -> list[str]:
    """`Telia Eesti` is `Telia`, and `Advokaadibüroo Ravenda` is `Ravenda`. Words are folded."""
    start, end = int(len(words) > 1 and words[0] in TRADES), len(words)
    while end > start + 1 and words[end - 1] in SUFFIXES:
        end -= 1
    return words[start:end]


@lru_cache(maxsize=1 << 14)
def company_key(name: str) -> str:
    """A key that variants of a name share: `Apple`, `Apple Inc` and a mislemmatised `Applea`."""
    return _DOUBTFUL_ENDINGS.sub("", " ".join(split_name(name)[0]))


class NameFinder:
    """Finds the given names in texts, in any inflection, ignoring their legal forms."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = [split_name(name)[0] for name in names]
        self._index = cache(self._build_index)

    def find(
        self, text: str, language: str | None, any_case: bool = False
    ) -> Iterator[tuple[int, Span]]:
        """Yield each longest match's name index and span. It needs a capital unless `any_case`."""
        language, end = language if language in LANGUAGES else "en", 0
        index = self._index(language)
        for first in (WORD if any_case else _CAPITALISED).finditer(text):
            word, prefixes, numbers = first if first.start() >= end else None, [""], set[int]()
            while word:
                forms = readings(word[0], language)
                prefixes = [key for p in prefixes for f in forms if (key := f"{p} {f}") in index]
                if complete := {number for prefix in prefixes for number in index[prefix]}:
                    numbers, end = complete, word.end()
                word = WORD.search(text, word.end()) if prefixes else None
            for number in sorted(numbers):
                yield number, Span(first.start(), end, text[first.start() : end])

    def _build_index(self, language: str) -> dict[str, list[int]]:
        """Map each prefix of a name to the names that end there. Plurals also get a singular."""
        index: dict[str, list[int]] = {}
        for number, words in enumerate(self._names):
            prefix = ""
            for word in words[:-1]:
                index.setdefault(prefix := f"{prefix} {word}", [])
            for last in words[-1:]:
                singular = len(words) > 1 and dictionary(language).get(last)
                for form in {last, folded(singular or last)}:
                    index.setdefault(f"{prefix} {form}", []).append(number)
        return index


def is_called(mention: str, name: str, language: str | None) -> bool:
    """Whether a mention is that name in some inflection, as `Omnivale` is `Omniva`."""
    bare = " ".join(split_name(mention)[0])
    return any(span.text == bare for _, span in NameFinder([name]).find(bare, language, True))
