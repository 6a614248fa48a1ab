"""A tokenizer that loads quickly.

`tokenizers` takes a second and 300 MB to load a multilingual vocabulary, of which an article needs
a few hundred subwords. So the subwords are kept in a mapped trie, and the library does the rest.
"""

import json
from collections.abc import Callable
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
from marisa_trie import Trie
from tokenizers import Tokenizer

Tokenize = Callable[[str], list[int]]


def library_tokenize(tokenizer: Tokenizer) -> Tokenize:
    tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
    return lambda text: list(tokenizer.encode(text, add_special_tokens=False).ids)


def save_tokenizer(tokenizer: Tokenizer, folder: Path) -> None:
    """A tokenizer of another kind, such as RoBERTa's small one, is saved whole."""
    rules = json.loads(tokenizer.to_str())
    model = rules["model"]
    if (
        model["type"] in ("WordPiece", "Unigram")
        and not model.get("byte_fallback")
        and rules["pre_tokenizer"]
        and all(token["special"] for token in rules["added_tokens"])
    ):
        ids, listed = tokenizer.get_vocab(with_added_tokens=False), model.pop("vocab")
        scores = dict(listed) if model["type"] == "Unigram" else dict.fromkeys(ids, 0)
        trie, rows = Trie(ids, num_tries=1), np.zeros((len(ids), 2))
        rows[[*map(trie.get, ids)]] = [(number, scores[subword]) for subword, number in ids.items()]
        trie.save(str(folder / "subwords.marisa"))
        np.save(folder / "subwords.npy", rows)
        model["unknown"] = ids.get(model.get("unk_token"), model.get("unk_id"))
        model |= {"lowest": min(scores.values()), "longest": max(map(len, ids))}
        (folder / "subwords.json").write_text(json.dumps(model), encoding="utf-8")
        rules |= {"added_tokens": [], "model": {"type": "BPE", "vocab": {}, "merges": []}}
    (folder / "tokenizer.json").write_text(json.dumps(rules), encoding="utf-8")


def open_tokenizer(folder: Path) -> Tokenize:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    if not (folder / "subwords.json").exists():
        return library_tokenize(tokenizer)
    normalizer, words = tokenizer.normalizer, tokenizer.pre_tokenizer.pre_tokenize_str
    subwords = _Vocabulary(folder)
    of_word = lru_cache(1 << 16)(subwords.unigram if subwords.is_unigram else subwords.wordpiece)

    def tokenize(text: str) -> list[int]:
        normal = normalizer.normalize_str(text) if normalizer else text
        return [subword for word, _ in words(normal) for subword in of_word(word)]

    return tokenize


class _Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._model: dict[str, Any] = json.loads((folder / "subwords.json").read_bytes())
        self._prefixes = Trie().mmap(str(folder / "subwords.marisa")).iter_prefixes_with_ids
        self._rows = np.load(folder / "subwords.npy", mmap_mode="r").data  # each one's id and score
        self._unknown: int = self._model["unknown"]
        self.is_unigram = self._model["type"] == "Unigram"

    def wordpiece(self, word: str) -> list[int]:
        """BERT's WordPiece."""
        if len(word) > self._model["max_input_chars_per_word"]:
            return [self._unknown]
        ids, prefix = [], ""
        while word:
            subword, row = [("", 0), *self._prefixes(prefix + word)][-1]
            if len(subword) <= len(prefix):
                return [self._unknown]
            ids.append(int(self._rows[row, 0]))
            word, prefix = (
                word[len(subword) - len(prefix) :],
                self._model["continuing_subword_prefix"],
            )
        return ids

    def unigram(self, word: str) -> list[int]:
        """SentencePiece's unigram model. Unknown characters in a row are one subword."""
        rows, longest = self._rows, self._model["longest"]
        best = [(0.0, 0, 0)] + [(-inf, 0, 0)] * len(word)  # up to each end: score, start, last id
        for start in range(len(word)):
            steps = {1: (self._unknown, self._model["lowest"] - 10)}
            for subword, row in self._prefixes(word[start : start + longest]):
                steps[len(subword)] = int(rows[row, 0]), rows[row, 1]
            for length, (number, score) in steps.items():
                if best[start][0] + score > best[start + length][0]:
                    best[start + length] = best[start][0] + score, start, number
        ids: list[int] = []
        end = len(word)
        while end:
            _, end, number = best[end]
            if number != self._unknown or ids[-1:] != [number]:
                ids.append(number)
        return ids[::-1]
