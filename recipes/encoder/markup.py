r"""The markup of the model-labelled text in `labels/` and `passages/`, one document a line.

`{A-lay,los Kasevik}` is a mention of organisation A. Its sentiment is `-`, `0`, `+` or, if that is
unclear, `?`. Its events follow, by the first three letters of each kind. A later mention needs only
the letter, and `[A yhtiö]` is a noun that refers to it. ` | ` separates a title or a paragraph.
"""

import re

from vihje.document import EVENT_KINDS, SENTIMENTS, Document, Event, Organisation, Sentiment, Span

MARK = re.compile(r"[{\[]([A-Z])([-0+?]?)([a-z,]*) ([^{}\[\]]+)[}\]]")
SIGNS = dict(zip("-0+", map(Sentiment, SENTIMENTS), strict=True))
KINDS = {kind[:3]: kind for kind in EVENT_KINDS}


def parse(line: str, language: str, has_events: bool = True, nouns: bool = True) -> Document:
    """Without `has_events`, the events of an organisation in bad news are unknown."""
    line = line.strip().replace(" | ", "\n\n")
    marks = [*MARK.finditer(line)]
    found: dict[str, Organisation] = {}
    for letter, sign, kinds, name in (mark.groups() for mark in marks if mark[2]):
        events = [Event(KINDS[kind]) for kind in kinds.split(",") if kind]
        known = events if has_events or sign != "-" else None
        found.setdefault(letter, Organisation(name, sentiment=SIGNS.get(sign), events=known))
    for mark in marks:
        if nouns or mark[0].startswith("{"):
            start = len(MARK.sub(r"\4", line[: mark.start()]))
            name = mark[4] if mark[0].startswith("{") else ""  # only a name has its text
            found[mark[1]].mentions.append(Span(start, start + len(mark[4]), name))
    return Document(MARK.sub(r"\4", line), language=language, organisations=[*found.values()])
