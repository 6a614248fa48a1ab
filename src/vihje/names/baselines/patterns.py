"""Patterns for names with a regular form: dates, and companies with a legal form."""

import re
from collections.abc import Iterator

from vihje.document import Name
from vihje.text.languages.legal_forms import AMBIGUOUS_FORMS, LEGAL_FORMS

_YEAR, _DAY = r"(?:1\d|20)\d\d(?: ?[-–] ?\d{2,4})?", r"(?:[0-3]?\d ?\. ?[-–] ?)?[0-3]?\d ?\. ?"
_NUMERIC = r"[0-3]?\d\.[01]?\d\.(?:\d{4}|\d\d)|\d{4}-\d\d-\d\d"
_FI_MONTH = r"(?:tammi|helmi|maalis|huhti|touko|kesä|heinä|elo|syys|loka|marras|joulu)kuu[a-z]*"
_FI_DAY = r"[0-3]?\d(?: ?\.)? päivä[a-zä]*"
_FI_YEAR = rf"(?:vuo(?:si|de|nna|te|tta)[a-z]* )?{_YEAR}"
_ET_MONTH = (
    r"(?:jaanuar|veebruar|märts|aprill|mai|juuni|juuli|august|(?:septem|oktoo|novem|detsem)be?r)"
    r"i?(?:s|st|l|ks|ni|ga)?"
)
_ET_YEAR = rf"{_YEAR} ?\.? ?(?:aasta[a-z]*|a\b)"
DATES = {
    "fi": rf"(?:{_FI_DAY} |{_DAY})?{_FI_MONTH}(?: {_FI_DAY})?(?: {_FI_YEAR})?"
    rf"|{_NUMERIC}|{_FI_YEAR}",
    "et": rf"(?:{_ET_YEAR} ?\.? )?(?:{_DAY})?{_ET_MONTH}(?: {_ET_YEAR}| {_YEAR})?"
    rf"|{_NUMERIC}|{_ET_YEAR}|{_YEAR}",
}
_CAPITALISED = r"[A-ZÅÄÖÕÜŠŽ][\w&-]{0,40}"
_RUN = rf"{_CAPITALISED}(?: (?:& )?{_CAPITALISED}){{0,3}}"
_FORMS = "|".join(
    word.upper() if word in AMBIGUOUS_FORMS else f"(?i:{word})" for word in sorted(LEGAL_FORMS)
)
_FORM = rf"(?:{_FORMS})(?:[:-][a-zäö]{{1,4}}|i[a-z]{{0,3}})?"
COMPANIES = {"fi": rf"{_RUN} {_FORM}", "et": rf"{_FORM} {_RUN}|{_RUN} {_FORM}(?! [A-ZÄÖÕÜŠŽ])"}
_FOLLOWING = re.compile(rf"(?: {_CAPITALISED}){{1,2}}(?![\w:])")


def by_pattern(text: str, language: str) -> Iterator[Name]:
    date, company = DATES.get(language, _NUMERIC), COMPANIES.get(language, COMPANIES["fi"])
    for kind, pattern in ("DATE", f"(?i:{date})"), ("ORG", company):
        for match in re.finditer(rf"(?<![\w,.-])(?:{pattern})(?![\w-])", text):
            yield Name(*match.span(), match[0], type=kind)


def with_surname(text: str, given: Name) -> Name | None:
    """A given name and the capitalised words after it."""
    if not (more := _FOLLOWING.match(text, given.end)):
        return None
    return Name(given.start, more.end(), text[given.start : more.end()], type=given.type)
