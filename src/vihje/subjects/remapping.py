"""A trained model under a new release of its vocabulary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from vihje import store
from vihje.document import Document, Evidence
from vihje.learning.arrays import Mask, unique
from vihje.learning.sparse import Csr
from vihje.subjects.candidates import ranked
from vihje.subjects.fusion import Fusion
from vihje.subjects.lexical import labels_of
from vihje.subjects.model import DEPTH, Model, evidence, frequencies
from vihje.vocabulary import Concept, Vocabulary


@dataclass(frozen=True)
class ReleaseDiff:
    successors: Csr  # the old release's concepts by the new one's
    is_new: Mask  # for each new one, whether it has a label that the model has not seen
    labels: Fusion | None  # finds those labels

    @classmethod
    def between(cls, old: Vocabulary, new: Vocabulary, language: str) -> Self:
        successors = Csr.from_lists(new.map_rows_from(old), len(new))
        seen = {c.uri: {*dict(labels_of(c, language))} for c in old if not c.deprecated}
        # The other concepts are kept, since a label's features depend on the other matches in the
        # text.
        unseen = [_unseen(concept, seen.get(concept.uri), language) for concept in new]
        is_new = np.array([concept is not None for concept in unseen])
        if not is_new.any():
            return cls(successors, is_new, None)
        mixed = Vocabulary.of(ours or concept for ours, concept in zip(unseen, new, strict=True))
        return cls(successors, is_new, Fusion.untrained(mixed, language))


@dataclass(frozen=True)
class RemappedModel:
    vocabulary: Vocabulary  # the new release
    model: Model
    digest: str  # of the two releases

    @property
    def language(self) -> str:
        return self.model.language

    @cached_property
    def diff(self) -> ReleaseDiff:
        """Compiled on first use, since most runs meet only one of a model's languages."""
        make = partial(ReleaseDiff.between, self.model.vocabulary, self.vocabulary, self.language)
        return store.cached_model(f"release-{self.language}", ReleaseDiff, make, self.digest)

    def suggest(self, texts: Sequence[str], limit: int) -> Csr:
        depth, diff = max(limit, DEPTH), self.diff
        lost = int(np.count_nonzero(diff.successors.lengths == 0))
        known = self.model.suggest(texts, depth + min(lost, DEPTH)).matmul_topk(
            diff.successors, depth
        )
        known = known.with_data(np.minimum(known.data, 1))  # merged concepts add up
        if not diff.labels:
            return known.head(limit)
        found = diff.labels.suggest(texts, depth)
        found = found.where(diff.is_new[found.indices])
        cells = unique(np.concatenate([known.cells, found.cells]))
        probabilities = np.maximum(known.at(cells), found.at(cells))
        return ranked(cells, probabilities, (len(texts), len(self.vocabulary))).head(limit)

    def explain(self, document: Document, concepts: Sequence[int]) -> list[Evidence]:
        successors, labels = self.diff.successors, self.diff.labels
        found = [Evidence([], [], []) for _ in concepts]
        if labels:
            found = labels.explain(document, concepts)
        own = np.flatnonzero(np.isin(successors.indices, concepts))
        earlier = evidence(self.model, document, successors.rows[own].tolist())
        for concept, reason in zip(successors.indices[own].tolist(), earlier, strict=True):
            at = concepts.index(concept)
            found[at] = _joined(found[at], reason or found[at])
        return found

    def frequencies(self) -> Mapping[str, int]:
        return frequencies(self.model)


def _unseen(concept: Concept, seen: set[str] | None, language: str) -> Concept | None:
    """The concept with only the labels that are new to it, if it has any."""
    if concept.deprecated:
        return None
    if seen is None:
        return concept
    if not (new := [label for label, _ in labels_of(concept, language) if label not in seen]):
        return None
    return replace(
        concept, preferred={language: new[0]}, alternative={language: new[1:]}, hidden={}
    )


def _joined(one: Evidence, other: Evidence) -> Evidence:
    parts = zip(vars(one).values(), vars(other).values(), strict=True)
    return Evidence(*([*dict.fromkeys(ours + theirs)] for ours, theirs in parts))
