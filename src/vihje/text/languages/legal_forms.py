"""Legal forms. A text in any language may name an organisation from any country."""

from typing import NamedTuple

from vihje.text.languages.language import listed


class LegalForm(NamedTuple):
    abbreviation: str
    language: str  # of the register that has such organisations; empty for other countries
    spellings: frozenset[str]  # in lower case


def _forms(language: str, **spellings: str) -> list[LegalForm]:
    return [LegalForm(form, language, listed(words)) for form, words in spellings.items()]


_FORMS = [
    *_forms("et", AS="as aktsiaselts", OÜ="oü osaühing", TÜ="täisühing", UÜ="uü usaldusühing"),
    *_forms("et", MTÜ="mtü mittetulundusühing", SA="sa sihtasutus", TuÜ="tulundusühistu"),
    *_forms("fi", Oy="oy ab osakeyhtiö aktiebolag", Oyj="oyj abp", Ky="ky kb kommandiittiyhtiö"),
    *_forms("fi", Ay="ay", osk="osk osuuskunta", ry="ry rf", sr="sr"),
    *_forms("", Ltd="ltd limited llc inc plc corp", GmbH="gmbh ag", SE="se", ASA="asa aps"),
    *_forms("", SIA="sia", UAB="uab", OOO="ooo oao", BV="bv nv"),
]
LEGAL_FORMS = {spelling: form for form in _FORMS for spelling in form.spellings}
ALSO_WORDS = listed("as sa se ag asa sia ay")  # which are legal forms only in capitals
