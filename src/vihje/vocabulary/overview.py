"""What a vocabulary holds, and what it says of one concept, for a person to read."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from vihje.vocabulary.concepts import GROUPS, Concept, Vocabulary
from vihje.vocabulary.selection import groups_of

SHOWN = 20  # rows of one kind
PARTS = (*GROUPS, "top_concepts")


def facts(vocabulary: Vocabulary, language: str) -> dict[str, Any]:
    """Counts of concepts in force, and the things to filter by, each with its direct members."""
    concepts = [concept for concept in vocabulary if not concept.deprecated]
    languages = Counter(code for concept in concepts for code in concept.preferred)
    sizes = Counter(uri for concept in concepts for uri in concept.groups)
    tops = [concept for concept in concepts if concept.narrower and not concept.broader]
    sizes.update({concept.uri: len(concept.narrower) for concept in tops})

    def listed(things: Iterable[Concept]) -> list[dict[str, Any]]:
        return [
            {"uri": thing.uri, "label": thing.label(language), "concepts": sizes[thing.uri]}
            for thing in sorted(things, key=lambda thing: -sizes[thing.uri])
        ]

    return {
        "concepts": len(concepts),
        "deprecated": sum(concept.deprecated and bool(concept.preferred) for concept in vocabulary),
        "languages": dict(languages.most_common()),
        **{kind: listed(groups_of(vocabulary, kind)) for kind in GROUPS},
        "top_concepts": listed(tops),
    }


def fact_rows(facts: Mapping[str, Any]) -> Iterator[list[str]]:
    yield from ([name, f"{facts[name]:,}"] for name in ("concepts", "deprecated"))
    languages = facts["languages"].items()
    yield from _headed("languages", [[f"{n:,}", code or "no tag"] for code, n in languages])
    for kind in PARTS:
        rows = [[f"{x['concepts']:,}", *dict.fromkeys([x["label"], x["uri"]])] for x in facts[kind]]
        yield from _headed(kind, rows)


def concept_rows(vocabulary: Vocabulary, concept: Concept, language: str) -> Iterator[list[str]]:
    labels = {other.uri: other.label(language) for other in (*vocabulary, *vocabulary.groups)}
    yield ["uri", concept.uri]
    yield from _headed("notation", [[concept.notation]] if concept.notation else [])
    yield from _headed("preferred", [[label, code] for code, label in concept.preferred.items()])
    for kind in "alternative", "hidden":
        given = getattr(concept, kind).items()
        yield from _headed(kind, [[label, code] for code, own in given for label in own])
    for kind in "broader", "narrower", "related", *GROUPS:
        yield from _headed(kind, [[*dict.fromkeys([labels[u], u])] for u in getattr(concept, kind)])


def _headed(heading: str, rows: list[list[str]]) -> Iterator[list[str]]:
    for at, row in enumerate(rows[:SHOWN]):
        yield ["" if at else heading.replace("_", " "), *row]
    if len(rows) > SHOWN:
        yield ["", "…", f"--format jsonl lists all {len(rows):,}"]
