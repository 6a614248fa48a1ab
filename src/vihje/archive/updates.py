"""Whether a later telling of a story says more than the first, and so is news of its own."""

from collections.abc import Sequence

from vihje.archive.copies import Run
from vihje.archive.cues import CREDITS, RIGHTS, SENSES, UPDATES
from vihje.archive.facets import tone_of, value_of
from vihje.archive.terms import forms
from vihje.archive.wording import Wording
from vihje.organisations.variants import profile
from vihje.text.frequency import rarity
from vihje.text.spelling import readings
from vihje.text.tokens import WORD, sentences

TELLING = 0.45  # the rarity from which a word in a headline says something: `trahv`, not `teatab`
STATEMENT = 3  # lower-case words, with which a sentence does more than name an outlet or a time


def says_more(old: Wording, new: Wording, runs: Sequence[Run]) -> bool:
    """It adds a sentence of prose, or a headline that tells something else of an organisation."""
    text, title = new.document.text, new.source.title
    shared = {word.start() for _, at, size in runs for word in new.spans[at : at + size]}
    for start, end in sentences(text, new.language):
        is_shared = [word.start() in shared for word in WORD.finditer(text, start, end)]
        if 2 * sum(is_shared) < len(is_shared):
            line = text[start:end]
            is_prose = line.rstrip("\"'”“»)] \r\n").endswith((*".!?…",))
            if not _is_footer(line, new) and (
                _fresh(line, old) if is_prose else _is_scoop(line, old, new)
            ):
                return True
    if not title or title == old.source.title:
        return False
    return _is_scoop(title, old, new) or _has_turned(old, new)


def _fresh(line: str, old: Wording) -> list[str]:
    """The lemmas of the lower-case words that the story lacks."""
    words = (forms(word, old.language) for word in WORD.findall(line) if word.islower())
    return [word.lemma for word in words if old.known.isdisjoint(word.whole)]


def _is_footer(line: str, own: Wording) -> bool:
    words = WORD.findall(line)
    if RIGHTS.search(line) or words[0].lower() in CREDITS - UPDATES:
        return True
    return own.is_credit(words) and sum(map(str.islower, words)) < STATEMENT


def _is_scoop(headline: str, old: Wording, new: Wording) -> bool:
    """It names one of the story's organisations, with a telling word that the story lacks."""
    found = [*(old.document.organisations or []), *(new.document.organisations or [])]
    names = {name for one in found for name in (one.name, *(span.text for span in one.mentions))}
    firsts = {word for name in names for word in profile(name).words[:1]}
    firsts = {form for word in firsts for form in readings(word, new.language)}
    words = WORD.findall(headline)
    return any(not firsts.isdisjoint(readings(word, new.language)) for word in words) and any(
        lemma in SENSES or rarity(lemma, old.language) >= TELLING for lemma in _fresh(headline, old)
    )


def _has_turned(old: Wording, new: Wording) -> bool:
    """A vaguer headline, under which the coverage only looks neutral, is no turn."""
    before = {value_of(one): tone_of(one) for one in old.document.organisations or []}
    return any(
        before.get(value_of(one), "unrated") not in (tone_of(one), "unrated")
        for one in new.document.organisations or []
        if tone_of(one) in ("negative", "positive")
    )
