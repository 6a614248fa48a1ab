"""The concepts that a project never wants suggested."""

import os
from collections.abc import Iterator, Sequence

import numpy as np

from vihje.document import Subject
from vihje.errors import problem
from vihje.formats.decoding import read_lines, suffix
from vihje.learning.arrays import Mask
from vihje.vocabulary import Vocabulary, read_vocabulary


def excluded(given: Sequence[str], vocabularies: Sequence[Vocabulary]) -> list[Mask]:
    """For each vocabulary, whether each of its concepts is among the given."""
    masks = [np.zeros(len(vocabulary), np.bool_) for vocabulary in vocabularies]
    for source in given:
        for place, name in _names(source):
            name = name.strip().strip("<>")
            is_known = False
            for vocabulary, mask in zip(vocabularies, masks, strict=True):
                is_uri = name in vocabulary.current
                rows = vocabulary.resolve(Subject(name) if is_uri else Subject(label=name))
                mask[rows] = True
                is_known |= is_uri or bool(rows)
            if not is_known and place is not None:
                cause = f"{name!r:.100} is no file, and matches no concept or several"
                remedy = "Find its URI with `vihje vocab search`, or take it off the list."
                raise problem(source if place else "--exclude", cause, remedy, place)
    return masks


def _names(source: str) -> Iterator[tuple[str | None, str]]:
    """Yield each place and URI or label. A vocabulary's URIs have None, and may be unknown."""
    if not os.path.isfile(source):  # noqa: PTH113 - a Path raises for a long label
        yield "", source
    elif suffix(source) in (".txt", ""):
        for number, line in enumerate(read_lines(source), 1):
            if line.strip() and not line.startswith("#"):
                yield f"line {number}", line.strip().split("\t")[0]
    else:
        yield from ((None, uri) for uri in read_vocabulary(source).uris)
