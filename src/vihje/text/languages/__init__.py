"""Language data, one file a language."""

from vihje.text.languages import en, et, fi, sv
from vihje.text.languages.language import Language

LANGUAGES: dict[str, Language] = {
    module.LANGUAGE.code: module.LANGUAGE for module in (fi, et, sv, en)
}
CONJUNCTIONS = {word for known in LANGUAGES.values() for word in known.conjunctions}
_CODES = {
    alias: code for code, known in LANGUAGES.items() for alias in (known.name, *known.aliases)
}


def language_code(name: str) -> str:
    """`FI`, `fi-FI`, `fin` and `suomi` are all `fi`."""
    name = name.strip().lower().replace("_", "-").partition("-")[0]
    return _CODES.get(name, name)
