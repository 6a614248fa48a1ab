"""Converts dates, as people and programs write them, to ISO 8601."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

# How each month begins in Finnish, Estonian, Swedish and English.
MONTHS = [
    ("tammi", "jaan", "jan"), ("helmi", "veebr", "feb"), ("maalis", "märts", "mar"),
    ("huhti", "apr"), ("touko", "mai", "maj", "may"), ("kesä", "juuni", "jun"),
    ("heinä", "juuli", "jul"), ("elo", "aug"), ("syys", "sep"), ("loka", "okt", "oct"),
    ("marras", "nov"), ("joulu", "dets", "dec"),
]  # fmt: skip
YEAR_END = r"\.?(?: ?a\.?)?"  # as in the Estonian "2024. a"
CLOCK = r"(?:[\sT,]+(?:klo|kell|kl\.?|at)?\s*(\d\d?)[:.](\d\d)(?:[:.](\d\d))?\s*([ap]m)?)?"
WEEKDAY = r"(?:[^\W\d]+[.,]?\s+)?"
PATTERNS = [
    r"(?P<year>\d{4})[./-](?P<month>\d\d?)[./-](?P<day>\d\d?)",
    WEEKDAY + r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
    r"(?P<day>\d\d?)(?P<ambiguous>[/-])(?P<month>\d\d?)[/-](?P<year>\d{4})",
    WEEKDAY + r"(?P<day>\d\d?)[.\s-]+(?P<month>[^\W\d]+)[.,\s-]+(?P<year>\d{4})",
    WEEKDAY + r"(?P<month>[^\W\d]+)\.?\s+(?P<day>\d\d?),?\s+(?P<year>\d{4})",
]


def iso_date(value: object) -> str:
    """Return an ISO year, month, day or time, as precise as the input, or raise ValueError."""
    text = " ".join(str(value).split())
    if re.fullmatch(r"\d{4}(-(0[1-9]|1[0-2]))?(\.0)?", text):
        return text.removesuffix(".0")
    if not (moment := _parse_standard(text) or _parse_written(text)):
        raise ValueError("is not a date")
    is_day = moment.tzinfo is None and moment.time() == time()
    return (moment.date() if is_day else moment).isoformat()


def _parse_standard(text: str) -> datetime | None:
    """Parse a spreadsheet serial number, Unix time (s or ms), an RFC 2822 date or ISO 8601."""
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
        return datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86_400))
    if re.fullmatch(r"1\d{9}(\d{3})?(\.\d+)?", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    with suppress(ValueError, OverflowError):
        if re.search(r" \d{4} \d\d:\d\d.* ([+-]\d{4}|[A-Z]{3}|UT|Z)$", text):
            from email.utils import parsedate_to_datetime

            return parsedate_to_datetime(text)
        return datetime.fromisoformat(text)
    return None


def _parse_written(text: str) -> datetime | None:
    found = (re.fullmatch(start + YEAR_END + CLOCK, text, re.IGNORECASE) for start in PATTERNS)
    if not (match := next(filter(None, found), None)):
        return None
    # The last month that fits wins, so that marraskuu is not taken for March.
    months = (n for n, starts in enumerate(MONTHS, 1) if match["month"].lower().startswith(starts))
    month = int(match["month"]) if match["month"].isdecimal() else max(months, default=0)
    day = int(match["day"])
    if "ambiguous" in match.groupdict():
        if day != month and max(day, month) <= 12:
            raise ValueError("may have the day or the month first")
        day, month = max(day, month), min(day, month)
    *clock, am_pm = match.groups("0")[-4:]
    hour, minute, second = map(int, clock)
    if am_pm != "0":
        hour = hour % 12 + 12 * (am_pm.lower() == "pm")
    with suppress(ValueError):
        return datetime.combine(date(int(match["year"]), month, day), time(hour, minute, second))
    return None
