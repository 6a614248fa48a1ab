"""Partitioned label trees, in the study's three shapes. They differ only in their settings."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import ClassVar, Self

from vihje.learning.forest import Forest
from vihje.learning.sparse import Csr
from vihje.subjects.baselines.method import Method, check_ranges, vectors_of
from vihje.subjects.features import Tfidf
from vihje.subjects.training_set import TrainingSet


@dataclass(frozen=True)
class Shape:
    """Omikuji's settings, under its own names."""

    cluster_balanced: bool = True
    cluster_k: int = 2
    max_depth: int = 20
    collapse_every_n_layers: int = 0
    n_trees: int = 3
    linear_c: float = field(default=1.0, metadata={"search": (0.5, 10.0)})

    def __post_init__(self) -> None:
        check_ranges(self, cluster_k=2, max_depth=1, n_trees=1, linear_c=0.001)


@dataclass(frozen=True)
class WideShape(Shape):
    cluster_balanced: bool = False
    cluster_k: int = field(default=100, metadata={"search": (20, 200)})
    max_depth: int = 3


@dataclass(frozen=True)
class CollapsedShape(Shape):
    collapse_every_n_layers: int = field(default=8, metadata={"search": (2, 8)})


@dataclass(frozen=True)
class Parabel(Method):
    """Deep trees, each node split in two equal halves (Prabhu et al. 2018)."""

    tfidf: Tfidf
    forest: Forest

    Options: ClassVar = Shape

    @classmethod
    def fit(cls, data: TrainingSet, options: Shape) -> Self:
        from vihje.learning.label_trees import train_forest

        tfidf, vectors = data.vectors()
        # Omikuji aborts if it is to cut a node into more clusters than the node has concepts.
        settings = asdict(options) | {"min_branch_size": max(options.cluster_k, 100)}
        forest = train_forest(vectors, data.subjects, settings)
        return cls.of(data, tfidf, forest)

    def suggest(self, texts: Sequence[str], limit: int) -> Csr:
        return self.forest.predict(vectors_of(texts, self.language, self.tfidf), limit)


class Bonsai(Parabel):
    """Shallow trees, with many clusters of any size (Khandagale et al. 2019)."""

    Options: ClassVar = WideShape


class AttentionXml(Parabel):
    """Parabel's trees with layers collapsed, as in You et al. (2019), but with no network."""

    Options: ClassVar = CollapsedShape
