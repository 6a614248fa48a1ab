"""Coreference: which organisation "yhtiö", "ettevõte", "bolaget" or "the company" refers to."""

import re
from collections import Counter

import numpy as np

from vihje.document import SENTIMENTS
from vihje.encoders.weights import Floats
from vihje.sentiment.article import Article

# Singular nouns for a company, also as the end of a compound such as "metsäyhtiön".
COMPANY_NOUN = re.compile(
    r"(?:(?:yhtiö|firma|konserni|ketju)(?:n|t?ä|a|(?:ss|st|ll|lt)[aä]|lle|[aeiuö]n)?"
    r"|yrity(?:s|stä|kse(?:n|ssä|stä|en|llä|ltä|lle))"
    r"|(?:ettevõt(?:e|et|te)|firma|(?:^|äri|osa)ühingu?|kontserni?)(?:l|le|lt|s|st|sse|ga|t)?"
    r"|(?:bolaget|företaget|koncernen|kedjan)s?"
    r"|(?:company|firm)(?:['’]s)?)$"
)
PUBLIC_BODY = re.compile(
    r"(?i)(amet|inspektsioon|ministeerium|politsei|prokuratuur|koh(us|tu)|valitsus"
    r"|virasto|valvon|ministeriö|poliisi|oikeu[sdt]|hallitu[sk]|komissio"
    r"|verket|inspektion|myndighet|polis|rätt|authority|commission|police|court)\w{0,5}$"
)
MAX_DISTANCE = 3  # sentences
MIN_AGREEMENT = 0.3  # the probability of a noun's label that another company needs to take it
MARGIN = 0.05  # in favour of a nearby company, where it and the main one are judged alike


def with_references(article: Article, probabilities: Floats) -> list[list[slice]]:
    """Each organisation's mentions, and after them the nouns that refer to it.

    A noun refers to the company that has been named most, the first of them if several have. One
    that was named shortly before takes it over if the network judges it more like the noun.
    """
    named = {words.start: (n, words) for n, own in enumerate(article.mentions) for words in own}
    in_names = {at for _, words in named.values() for at in range(words.start - 1, words.stop)}
    found = [[*own] for own in article.mentions]
    sentiments = probabilities[:, : len(SENTIMENTS)]
    strongest = np.full((len(found), len(SENTIMENTS)), MIN_AGREEMENT)  # at any mention so far
    counts, main, recent = Counter[int](), None, []
    for at, word in enumerate(article.words):
        if at in named:
            number, words = named[at]
            if not any(map(PUBLIC_BODY.search, article.words[words])):
                counts[number] += 1
                main = number if main is None or counts[number] > counts[main] else main
                strongest[number] = np.maximum(strongest[number], sentiments[at])
                recent.append((at, number))
        elif main is not None and at not in in_names and COMPANY_NOUN.search(word.lower()):
            earliest = article.bounds[max(article.sentence_of(at) - MAX_DISTANCE, 0)]
            recent = [(place, number) for place, number in recent if place >= earliest]
            label = sentiments[at].argmax()
            near = [(sentiments[place, label], number) for place, number in recent]
            _, referent = max([(strongest[main, label] - MARGIN, main), *near])
            found[referent].append(slice(at, at + 1))
    return found
