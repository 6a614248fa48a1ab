"""How the names of organisations inflect, and the words that go with them."""

import tomllib
from pathlib import Path

from vihje.text.languages.endings import Rule
from vihje.text.languages.language import word_set

_ET = "sse|st|le|lt|ks|ga|ni|na|ta|s|l|t|d"
_ET_GRADES = {"g": "k", "d": "t", "b": "p", "nn": "nd", "ll": "ld", "rr": "rd"}
_FI = "ss[aä]|st[aä]|ll[aä]|lt[aä]|lle|ksi|n"
_FI_GRADES = {"nn": "nt", "ll": "lt", "rr": "rt", "mm": "mp", "ng": "nk", "d": "t", "v": "p"}

# Rules that undo the inflection of a name. They overgenerate, but wrong guesses match nothing.
INFLECTIONS = {
    "et": (
        Rule(f"(?<=[aeiouy])(?:{_ET})", ""),
        Rule(f"(?<![aiou])[aeiu](?:{_ET})?", ""),
        Rule(f"se(?:{_ET})?", "ne"),
        Rule(f"([kpt])[aiu](?:{_ET})?", r"\1\1"),
        *(Rule(f"{weak}[aiu](?:{_ET})?", strong) for weak, strong in _ET_GRADES.items()),
    ),
    "fi": (
        Rule(f"(?<=[aeiouyäö])(?:{_FI}|n[aä]|t?[aä])?(?:kin|k[aä][aä]n)?", ""),
        Rule(f"i(?:{_FI}|n[aä]|[aä]|in)", ""),
        Rule(r"([aeiouyäö])h?\1n", r"\1"),
        Rule(f"k?s(?:e(?:{_FI}|en)|t[aä])", "nen", "s"),
        Rule(f"([kpt])([aeiouyäö])(?:{_FI})", r"\1\1\2"),
        *(
            Rule(f"{weak}([aeiouyäö])(?:{_FI})", rf"{strong}\1")
            for weak, strong in _FI_GRADES.items()
        ),
    ),
    "sv": (Rule("s", ""),),
    "en": (),
}

# The words for the home country that begin many names.
HOME_COUNTRY = {
    "et": word_set("eesti"),
    "fi": word_set("suomen"),
    "sv": word_set("finlands"),
    "en": word_set(""),
}
BRANCH = word_set("filiaal sivuliike")

_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
SUFFIXES, TRADES = word_set(_WORDS["suffixes"]), word_set(_WORDS["trades"])
MUNICIPALITIES, SITES = word_set(_WORDS["municipalities"]), word_set(_WORDS["sites"])
AGENCIES, DESCRIPTORS = tuple(_WORDS["agencies"].split()), tuple(_WORDS["descriptors"].split())
COUNTRIES = {word: code for code, words in _WORDS["countries"].items() for word in words.split()}
