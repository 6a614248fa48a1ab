"""Coreference: which organisation "yhtiö", "ettevõte", "bolaget" or "the company" refers to."""

import re
from collections import Counter

from vihje.document import SENTIMENTS
from vihje.encoders.weights import Floats
from vihje.sentiment.article import Article

# Singular nouns for a company, also as the end of a compound such as "metsäyhtiön".
COMPANY_NOUN = re.compile(
    r"(?:(?:yhtiö|firma|konserni|ketju)(?:n|t?ä|a|(?:ss|st|ll|lt)[aä]|lle|[aeiuö]n)?"
    r"|yrity(?:s|stä|kse(?:n|ssä|stä|en|llä|ltä|lle))"
    r"|(?:ettevõt(?:e|et|te)|firma|ühingu?|kontserni?)(?:l|le|lt|s|st|sse|ga|t)?"
    r"|(?:bolaget|företaget|koncernen|kedjan)s?"
    r"|(?:company|firm)(?:['’]s)?)$"
)
PUBLIC_BODY = re.compile(
    r"(?i)(amet|inspektsioon|ministeerium|politsei|prokuratuur|koh(us|tu)|valitsus"
    r"|virasto|valvon|ministeriö|poliisi|oikeu[sdt]|hallitu[sk]|komissio"
    r"|verket|inspektion|myndighet|polis|rätt|authority|commission|police|court)\w{0,5}$"
)
MAX_DISTANCE = 3  # sentences
MIN_AGREEMENT = 0.25


def with_references(article: Article, probabilities: Floats) -> list[list[slice]]:
    """Each organisation's mentions, and after them the nouns that refer to it.

    A noun refers to a company named shortly before if the network gives the two the same label,
    and otherwise to the company that has been named most, the first of them if several have.
    """
    named = {words.start: (n, words) for n, own in enumerate(article.mentions) for words in own}
    in_names = {at for _, words in named.values() for at in range(words.start - 1, words.stop)}
    found = [[*own] for own in article.mentions]
    counts, main, recent = Counter[int](), None, []
    for at, word in enumerate(article.words):
        if at in named:
            number, words = named[at]
            if not any(map(PUBLIC_BODY.search, article.words[words])):
                counts[number] += 1
                main = number if main is None or counts[number] > counts[main] else main
                recent.append((at, number))
        elif main is not None and at not in in_names and COMPANY_NOUN.search(word.lower()):
            earliest = article.bounds[max(article.sentence_of(at) - MAX_DISTANCE, 0)]
            recent = [(place, number) for place, number in recent if place >= earliest]
            label = probabilities[at, : len(SENTIMENTS)].argmax()
            near = [(probabilities[place, label], number) for place, number in recent]
            _, referent = max([(MIN_AGREEMENT, main), *near])
            found[referent].append(slice(at, at + 1))
    return found
