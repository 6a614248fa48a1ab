"""The study's context documents: the sentences that mention an organisation, as one text."""

from collections.abc import Callable, Sequence

from vihje.sentiment.article import Article
from vihje.text.morphology import lemma
from vihje.text.tokens import normalise_word

# What each kind of context document makes of a sentence's words.
CONTEXTS: dict[str, Callable[[list[str], str], list[str]]] = {
    "tokens": lambda words, language: words,
    "sentences": lambda words, language: [*words, "SENTENCE_SEPARATOR"],
    "lemmas": lambda words, language: [lemma(word, language) for word in words],
}


def contexts(articles: Sequence[Article], kind: str) -> list[str]:
    """For each mentioned organisation, the words of the sentences that mention it."""
    return [
        " ".join(
            word
            for number in sorted({article.sentence_of(words.start) for words in mentions})
            for word in CONTEXTS[kind](_words(article, number), article.language)
        )
        for article in articles
        for mentions in filter(None, article.mentions)
    ]


def _words(article: Article, sentence: int) -> list[str]:
    words = article.words[article.bounds[sentence] : article.bounds[sentence + 1]]
    return [normalise_word(word) for word in words if word[0].isalnum()]
