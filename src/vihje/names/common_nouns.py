"""The packaged encoder can take a common noun that begins a sentence for an organisation."""

import re

from vihje.document import Document, Name
from vihje.text.dictionary import dictionary

LANGUAGES = "fi", "et"
SENTENCE_START = re.compile(r"(?:\A|[.!?]\s|\n)\W*$")
# The score that such a name needs, and what it needs if the text has the word in lower case too.
MIN_SCORE, MIN_SCORE_IF_LOWER_CASE = 0.7, 0.8


def without_common_nouns(document: Document, names: list[Name]) -> list[Name]:
    """They stay if there is no other organisation, as many companies are named by common words."""
    text, language = document.text, str(document.language)

    def is_common_noun(name: Name) -> bool:
        word, score = name.text.lower(), name.score or 0
        stem = name.text[: max(len(name.text) - 2, 4)]
        return (
            score < MIN_SCORE_IF_LOWER_CASE
            and name.text.istitle()
            and bool(SENTENCE_START.search(text, max(name.start - 8, 0), name.start))
            and word in dictionary(language)
            and (score < MIN_SCORE or word in text)
            and not re.search(rf"[\w,] {re.escape(stem)}", text)  # inside a sentence
        )

    organisations = {name for name in names if name.type == "ORG" and language in LANGUAGES}
    nouns = set(filter(is_common_noun, organisations))
    return names if nouns == organisations else [name for name in names if name not in nouns]
