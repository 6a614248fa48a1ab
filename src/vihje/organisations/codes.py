"""A registry code that the text gives beside a name, as official notices do."""

import re
from collections.abc import Sequence

from vihje.organisations.candidates import Match
from vihje.organisations.passage import QUOTES, Passage

_CODE = r"(\d{7})-?(\d)\b"
_CALLED = r"(?:registrikood\w*|(?:reg|rg)\W{0,2}(?:kood|nr)|y-tunnus\w*)\W{1,3}"
STATED = re.compile(rf"[{QUOTES}]?(?:[\s,(]{{1,3}}{_CALLED}|\s?\((?=[\d-]+\))){_CODE}", re.I)


def settle(passage: Passage, matches: list[Match], codes: Sequence[str]) -> set[int]:
    """The rows whose codes are stated. Their namesakes stop being candidates in the whole text."""
    confirmed, denied = set[int](), set[int]()
    for match in matches:
        end = passage.ends[max([match.end - 1, *match.forms])]
        if stated := STATED.match(passage.text, end):
            for row in match.candidates:
                if own := re.fullmatch(_CODE, codes[row]):  # a user's register may have other ids
                    (confirmed if own.groups() == stated.groups() else denied).add(row)
    for match in matches:
        for row in match.candidates.keys() & (denied - confirmed):
            del match.candidates[row]
            match.alias = None
    return confirmed
