"""Word forms and their lemmas: simplemma's dictionaries, compiled once to open by memory map."""

import logging
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from marisa_trie import HUGE_CACHE, BinaryTrie, Trie

from vihje.cache import cached
from vihje.text.languages import LANGUAGES

log = logging.getLogger(__name__)


class Dictionary:
    """Maps word forms to lemmas. It also holds each form in lower case, and each lemma itself."""

    def __init__(self, folder: Path) -> None:
        self._forms = Trie().mmap(str(folder / "forms.marisa"))
        self._lemmas = np.load(folder / "lemmas.npy", mmap_mode="r").data

    def __contains__(self, form: str) -> bool:
        return form in self._forms

    def get(self, form: str) -> str | None:
        """The lemma of a form."""
        number = self._forms.get(form)
        if number is None:
            return None
        lemma = self._lemmas[number]
        return form if lemma == number else self._forms.restore_key(lemma)

    def is_lemma(self, form: str) -> bool:
        number = self._forms.get(form)
        return number is not None and self._lemmas[number] == number

    def prefixes(self, word: str) -> list[str]:
        """The forms that the word begins with, the shortest first."""
        forms: list[str] = self._forms.prefixes(word)
        return forms


@cache
def dictionary(language: str) -> Dictionary:
    package = find_spec("simplemma")
    assert package and package.origin
    # The source's size tells its releases apart, without the time it takes to import simplemma.
    size = next(Path(package.origin).parent.rglob(f"{language}.plzma")).stat().st_size
    return Dictionary(cached(f"dictionary-{language}", partial(_compile, language), size))


def _compile(language: str, folder: Path) -> None:
    log.info("Compiling the %s dictionary, once only.", LANGUAGES[language].name.title())
    lemmas = _encoded_lemmas(language)
    for lemma in list(dict.fromkeys(lemmas.values())):
        lemmas.setdefault(lemma, lemma)
    for form in [form for form in map(bytes.decode, lemmas) if not form.islower()]:
        lemmas.setdefault(form.lower().encode(), lemmas[form.encode()])
    forms = BinaryTrie(lemmas, num_tries=1, cache_size=HUGE_CACHE)
    numbers = np.empty(len(forms), np.uint32)
    form_ids = np.fromiter(map(forms.get, lemmas), np.uint32)
    numbers[form_ids] = np.fromiter(map(cache(forms.get), lemmas.values()), np.uint32)
    forms.save(str(folder / "forms.marisa"))
    np.save(folder / "lemmas.npy", numbers)


def _encoded_lemmas(language: str) -> dict[bytes, bytes]:
    """simplemma holds UTF-8 itself. Decoding it all would nearly double the time and the memory."""
    from simplemma.strategies import DefaultDictionaryFactory

    lemmas = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(language)
    return getattr(lemmas, "_dict", None) or {k.encode(): v.encode() for k, v in lemmas.items()}
