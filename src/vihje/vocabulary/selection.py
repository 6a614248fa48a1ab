"""The parts of a vocabulary (schemes, types, collections and branches): listing and selecting."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from vihje.document import Subject
from vihje.errors import VihjeError
from vihje.text.normalise import label_key
from vihje.vocabulary.concepts import GROUPS, Concept, Vocabulary, closure
from vihje.vocabulary.search import Search

MAX_CHOICES = 8  # listed in an error message
MAX_ROWS = 20  # shown in each section of the text output


def select(vocabulary: Vocabulary, wanted: Mapping[str, Sequence[str]], invert: bool) -> set[str]:
    """Return the URIs that match a name under every key of `wanted`: `branches` or a group kind.

    Deprecated concepts are kept with their replacements, so that older gold data stays usable.
    """
    chosen = set(vocabulary.uris)
    for kind, names in wanted.items():
        if names and kind in GROUPS:
            chosen &= _members(vocabulary, kind, [_find_group(vocabulary, kind, n) for n in names])
        elif names:
            narrower = {concept.uri: concept.narrower for concept in vocabulary}
            tops = (concept.uri for name in names for concept in find_concepts(vocabulary, name))
            chosen &= closure(tops, narrower.__getitem__)
    chosen = set(vocabulary.uris) - chosen if invert else chosen
    rows = {row for row, uri in enumerate(vocabulary.uris) if uri in chosen}
    if all(vocabulary[row].deprecated for row in rows):
        raise VihjeError("No concept would be left. `vihje vocab show` lists what to filter by.")
    return chosen | {uri for uri, now in vocabulary.current.items() if not rows.isdisjoint(now)}


def _members(vocabulary: Vocabulary, kind: str, uris: Iterable[str]) -> set[str]:
    """The concepts in some groups, or in groups within those."""
    groups = closure(uris, lambda uri: (g.uri for g in vocabulary.groups if uri in g.broader))
    return {concept.uri for concept in vocabulary if not groups.isdisjoint(getattr(concept, kind))}


def groups_of(vocabulary: Vocabulary, kind: str) -> list[Concept]:
    known = {group.uri: group for group in vocabulary.groups}
    direct = {uri for concept in vocabulary for uri in getattr(concept, kind)}
    return [known[uri] for uri in sorted(closure(direct, lambda uri: known[uri].broader))]


def find_concepts(vocabulary: Vocabulary, name: str) -> list[Concept]:
    """The concept with a URI, label or notation, or those that replace it."""
    for subject in Subject(name.strip("<>")), Subject(label=name):
        if rows := vocabulary.resolve(subject):
            return [vocabulary[row] for row in rows]
    matches = [c for c in vocabulary if _uri_ends_with(c.uri, name)]
    if len(matches) == 1:
        return [vocabulary[row] for row in vocabulary.current[matches[0].uri]] or matches
    hits = Search(vocabulary)(name, MAX_CHOICES)
    near = ", ".join(f"{hit.matched!r} <{hit.concept.uri}>" for hit in hits)
    remedy = f"Give the URI of one, such as {near}." if near else "Try `vihje vocab search`."
    raise VihjeError(f"No single concept is called {name!r}. {remedy}")


def _find_group(vocabulary: Vocabulary, kind: str, name: str) -> str:
    groups = groups_of(vocabulary, kind)
    labelled = {g.uri for g in groups if label_key(name) in map(label_key, g.preferred.values())}
    matches = [group for group in groups if group.uri == name.strip("<>")]
    matches = matches or [g for g in groups if g.uri in labelled or _uri_ends_with(g.uri, name)]
    if len(matches) == 1:
        return matches[0].uri
    if not groups:
        raise VihjeError(f"The vocabulary has no {kind}. Filter its SKOS file, or by a branch.")
    listed = ", ".join(group.uri for group in (matches or groups)[:MAX_CHOICES])
    cause = f"{'Several' if matches else 'No'} {kind} are called {name!r}"
    raise VihjeError(f"{cause}. Give one such as {listed}; `vihje vocab show` lists them all.")


def _uri_ends_with(uri: str, name: str) -> bool:
    """Match the last segments of a URI: `juho-meta:Concept` matches `.../juho-meta/Concept`."""
    whole, end = (re.sub("[#:]", "/", text).strip("/").casefold() for text in (uri, name))
    return f"/{whole}".endswith(f"/{end}")


def summarize(vocabulary: Vocabulary, language: str) -> dict[str, Any]:
    """Count the current concepts, and list the groups and top concepts with their sizes."""
    concepts = [concept for concept in vocabulary if not concept.deprecated]
    languages = Counter(code for concept in concepts for code in concept.preferred)
    sizes = Counter(uri for concept in concepts for uri in concept.groups)
    tops = [concept for concept in concepts if concept.narrower and not concept.broader]
    sizes.update({concept.uri: len(concept.narrower) for concept in tops})

    def listed(items: Iterable[Concept]) -> list[dict[str, Any]]:
        return [
            {"uri": item.uri, "label": item.label(language), "concepts": sizes[item.uri]}
            for item in sorted(items, key=lambda item: -sizes[item.uri])
        ]

    return {
        "concepts": len(concepts),
        "deprecated": sum(concept.deprecated and bool(concept.preferred) for concept in vocabulary),
        "languages": dict(languages.most_common()),
        **{kind: listed(groups_of(vocabulary, kind)) for kind in GROUPS},
        "top_concepts": listed(tops),
    }


def summary_rows(summary: Mapping[str, Any]) -> Iterator[list[str]]:
    yield from ([name, f"{summary[name]:,}"] for name in ("concepts", "deprecated"))
    languages = summary["languages"].items()
    yield from _block("languages", [[f"{n:,}", code or "no tag"] for code, n in languages])
    for kind in *GROUPS, "top_concepts":
        rows = [
            [f"{x['concepts']:,}", *dict.fromkeys([x["label"], x["uri"]])] for x in summary[kind]
        ]
        yield from _block(kind, rows)


def concept_rows(vocabulary: Vocabulary, concept: Concept, language: str) -> Iterator[list[str]]:
    labels = {other.uri: other.label(language) for other in (*vocabulary, *vocabulary.groups)}
    yield ["uri", concept.uri]
    yield from _block("notation", [[concept.notation]] if concept.notation else [])
    yield from _block("preferred", [[label, code] for code, label in concept.preferred.items()])
    for kind in "alternative", "hidden":
        given = getattr(concept, kind).items()
        yield from _block(kind, [[label, code] for code, own in given for label in own])
    for kind in "broader", "narrower", "related", *GROUPS:
        yield from _block(kind, [[*dict.fromkeys([labels[u], u])] for u in getattr(concept, kind)])


def _block(heading: str, rows: list[list[str]]) -> Iterator[list[str]]:
    for at, row in enumerate(rows[:MAX_ROWS]):
        yield ["" if at else heading.replace("_", " "), *row]
    if len(rows) > MAX_ROWS:
        yield ["", "…", f"--format jsonl lists all {len(rows):,}"]
