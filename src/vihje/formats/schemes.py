"""The vocabularies that catalogues know by a code, and where the headings of each belong."""

from typing import NamedTuple

UNSPECIFIED = "unspecified"  # the source of a heading that names none
MARC_LANGUAGES = {"fi": "fin", "sv": "swe", "en": "eng", "et": "est", "se": "sme"}


class Scheme(NamedTuple):
    source: str  # for $2; some name the language of the heading
    prefix: str  # of its URIs
    tag: str = "650"
    language: str = ""  # that its libraries catalogue in, unless a record says otherwise
    aliases: tuple[str, ...] = ()  # the codes of vocabularies whose terms it has taken over

    @property
    def code(self) -> str:
        return self.source.partition("/")[0]

    def accepts(self, source: str) -> bool:
        """Whether a heading with this source code may be a term of this vocabulary."""
        if source == UNSPECIFIED:
            return self.tag == "650"
        return source not in CODES if self is LOCAL else source in (self.code, *self.aliases)


YSA = "ysa", "allars", "yso-paikat", "yso-aika"
LOCAL = Scheme("local", "")
YKL = Scheme("ykl", "urn.fi/URN:NBN:fi:au:ykl:", "084", "fi")
EMS = Scheme("ems", "ems.elnet.ee/", "650", "et")
SCHEMES = (
    Scheme("yso/{language}", "www.yso.fi/onto/yso/", "650", "fi", YSA),
    Scheme("kauno/{language}", "www.yso.fi/onto/kauno/", "650", "fi", ("kaunokki", "bella")),
    Scheme("slm/{language}", "urn.fi/URN:NBN:fi:au:slm:", "655", "fi"),
    Scheme("koko", "www.yso.fi/onto/koko/", "650", "fi", ("yso", *YSA)),
    Scheme("stw", "zbw.eu/stw/"),
    YKL,
    EMS,
)
CODES = {code for scheme in SCHEMES for code in (scheme.code, *scheme.aliases)}


def scheme_of(uri: str) -> Scheme:
    address = uri.partition("//")[2]
    return next((scheme for scheme in SCHEMES if address.startswith(scheme.prefix)), LOCAL)
