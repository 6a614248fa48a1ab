"""A tokenizer that opens at once.

`tokenizers` takes a second and 300 MB to load a multilingual vocabulary, of which an article needs
a few hundred pieces. So the pieces are kept in a mapped trie, and the library does the rest.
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

Split = Callable[[str], list[int]]


def by_library(tokenizer: Tokenizer) -> Split:
    tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
    return lambda text: list(tokenizer.encode(text, add_special_tokens=False).ids)


def save_splitter(tokenizer: Tokenizer, folder: Path) -> None:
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
        rows[[*map(trie.get, ids)]] = [(number, scores[piece]) for piece, number in ids.items()]
        trie.save(str(folder / "pieces.marisa"))
        np.save(folder / "pieces.npy", rows)
        model["unknown"] = ids.get(model.get("unk_token"), model.get("unk_id"))
        model |= {"lowest": min(scores.values()), "longest": max(map(len, ids))}
        (folder / "pieces.json").write_text(json.dumps(model), encoding="utf-8")
        rules |= {"added_tokens": [], "model": {"type": "BPE", "vocab": {}, "merges": []}}
    (folder / "tokenizer.json").write_text(json.dumps(rules), encoding="utf-8")


def open_splitter(folder: Path) -> Split:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    if not (folder / "pieces.json").exists():
        return by_library(tokenizer)
    normalizer, words = tokenizer.normalizer, tokenizer.pre_tokenizer.pre_tokenize_str
    pieces = _Vocabulary(folder)
    of_word = lru_cache(1 << 16)(pieces.likeliest if pieces.is_unigram else pieces.longest_first)

    def split(text: str) -> list[int]:
        normal = normalizer.normalize_str(text) if normalizer else text
        return [piece for word, _ in words(normal) for piece in of_word(word)]

    return split


class _Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._model: dict[str, Any] = json.loads((folder / "pieces.json").read_bytes())
        self._beginning = Trie().mmap(str(folder / "pieces.marisa")).iter_prefixes_with_ids
        self._rows = np.load(folder / "pieces.npy", mmap_mode="r").data  # each one's id and score
        self._unknown: int = self._model["unknown"]
        self.is_unigram = self._model["type"] == "Unigram"

    def longest_first(self, word: str) -> list[int]:
        """BERT's WordPiece."""
        if len(word) > self._model["max_input_chars_per_word"]:
            return [self._unknown]
        ids, mark = [], ""
        while word:
            piece, row = [("", 0), *self._beginning(mark + word)][-1]
            if len(piece) <= len(mark):
                return [self._unknown]
            ids.append(int(self._rows[row, 0]))
            word, mark = word[len(piece) - len(mark) :], self._model["continuing_subword_prefix"]
        return ids

    def likeliest(self, word: str) -> list[int]:
        """SentencePiece's unigram model. Unknown characters in a row are one piece."""
        rows, longest = self._rows, self._model["longest"]
        best = [(0.0, 0, 0)] + [(-inf, 0, 0)] * len(word)  # up to each end: score, start, last id
        for start in range(len(word)):
            steps = {1: (self._unknown, self._model["lowest"] - 10)}
            for piece, row in self._beginning(word[start : start + longest]):
                steps[len(piece)] = int(rows[row, 0]), rows[row, 1]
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
