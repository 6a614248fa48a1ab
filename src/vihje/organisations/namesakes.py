"""Rules out namesakes in a whole text, by a registry code or a legal form beside one mention."""

import re
from collections.abc import Sequence

from vihje.organisations.candidates import Match
from vihje.organisations.passage import QUOTES, Passage
from vihje.text.companies import REGISTRY_CODE, code_spellings

_LABEL = r"(?:registrikood\w*|(?:reg|rg)\W{0,2}(?:kood|nr)|y-tunnus\w*|fo-nummer|business id)"
STATED_CODE = re.compile(
    rf"[{QUOTES}]?(?:[\s,(]{{1,3}}{_LABEL}\W{{1,3}}|\s?\((?=[\d-]{{8,9}}\)))"
    rf"(?P<code>{REGISTRY_CODE.pattern})",
    re.IGNORECASE,
)


def drop_namesakes(passage: Passage, matches: Sequence[Match]) -> set[int]:
    """Remove the candidates that the text rules out. Returns the rows whose codes it states."""
    stated, confirmed, denied = set[int](), set[int](), set[int]()
    for match in matches:
        denied.update(candidate.row for candidate in match.other_forms)
        end = passage.ends[max([match.end - 1, *match.forms])]
        code = STATED_CODE.match(passage.text, end)
        for row, candidate in match.candidates.items():
            # A user's register may have ids of its own.
            if code and (own := code_spellings(candidate.entity.code)):
                (stated if own[0] in code_spellings(code["code"]) else denied).add(row)
            elif match.forms and not code:
                confirmed.add(row)
    for match in matches:
        is_users = match.alias and match.alias.is_users
        for row in () if is_users else match.candidates.keys() & (denied - confirmed - stated):
            del match.candidates[row]
    return stated
