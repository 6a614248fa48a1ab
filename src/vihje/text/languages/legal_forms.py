"""Legal forms. A text in any language may name an organisation from any country."""

from typing import NamedTuple

from vihje.text.languages.language import word_set


class LegalForm(NamedTuple):
    abbreviation: str
    language: str  # of the register that has such organisations; empty for other countries
    spellings: frozenset[str]  # in lower case and without hyphens


def _forms(language: str, **spellings: str) -> list[LegalForm]:
    return [LegalForm(form, language, word_set(words)) for form, words in spellings.items()]


_FORMS = [
    *_forms("et", AS="as aktsiaselts", OÜ="oü osaühing", UÜ="uü usaldusühing", SA="sa sihtasutus"),
    # `TÜ` is officially a general partnership, but is as often written for a cooperative.
    *_forms("et", TÜ="tü täisühing tüh tulundusühistu", MTÜ="mtü mittetulundusühing"),
    *_forms("fi", Oy="oy ab osakeyhtiö aktiebolag", Oyj="oyj abp", Ky="ky kb kommandiittiyhtiö"),
    *_forms("fi", Ay="ay", osk="osk osuuskunta", ry="ry rf", sr="sr"),
    *_forms("", Ltd="ltd limited llc inc plc corp", GmbH="gmbh ag", SE="se", ASA="asa aps"),
    *_forms("", SIA="sia", UAB="uab", OOO="ooo oao", BV="bv nv"),
]
# Housing and property companies, which are named after an address or a place.
HOUSING_FORMS = [
    *_forms("et", KÜ="kü korteriühistu"),
    *_forms("fi", AsOy="asoy as_oy asunto_oy asunto_osakeyhtiö asuntoosakeyhtiö bostads_ab"),
    *_forms("fi", KOy="koy kiint_oy kiinteistö_oy kiinteistöosakeyhtiö fastighets_ab"),
]
LEGAL_FORMS = {
    spelling.replace("_", " "): form
    for form in (*_FORMS, *HOUSING_FORMS)
    for spelling in form.spellings
}
AMBIGUOUS_FORMS = word_set("as sa se ag asa sia ay")  # legal forms only when in capitals
