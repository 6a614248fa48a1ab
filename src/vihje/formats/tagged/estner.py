"""EstNER's JSON: documents of sentences of words, with the outer tag in `ner_1`."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.decoding import open_bytes, read_text
from vihje.formats.tagged.sentences import Sentence, Token, documents, our_tag


def is_estner(path: Path) -> bool:
    with open_bytes(path) as stream:
        return bool(re.search(rb'"sentences".*"ner_1"\s*:', stream.read(4096), re.DOTALL))


def read(path: Path) -> Iterator[Document]:
    try:
        groups: list[list[Sentence]] = [
            [
                [Token(word["word"].strip(), our_tag(word["ner_1"])) for word in sentence["words"]]
                for sentence in document["sentences"]
            ]
            for document in json.loads(read_text(path))["documents"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"this is not whole EstNER JSON ({type(error).__name__}: {error})"
        raise problem(path, cause, "Copy the file again.") from error
    for document in documents(path, [[], *groups], tokenized=True):
        yield replace(document, language="et")
