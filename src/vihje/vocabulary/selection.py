"""Parts of a vocabulary: by scheme, type, collection or branch."""

import re
from collections.abc import Iterable, Mapping, Sequence

from vihje.document import Subject
from vihje.errors import VihjeError
from vihje.text.normalise import label_key
from vihje.vocabulary.concepts import GROUPS, Concept, Vocabulary, closure
from vihje.vocabulary.search import Search

LISTED = 8  # choices in a message


def select(vocabulary: Vocabulary, wanted: Mapping[str, Sequence[str]], invert: bool) -> set[str]:
    """`wanted` has names under `branches` or a kind of group. A concept must fit one of each kind.

    Deprecated concepts come with what replaces them, so that older gold data stays usable.
    """
    chosen = set(vocabulary.uris)
    for kind, names in wanted.items():
        if names and kind in GROUPS:
            chosen &= _members(vocabulary, kind, [_group(vocabulary, kind, n) for n in names])
        elif names:
            narrower = {concept.uri: concept.narrower for concept in vocabulary}
            tops = (concept.uri for name in names for concept in named(vocabulary, name))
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


def named(vocabulary: Vocabulary, name: str) -> list[Concept]:
    """The concept with a URI, label or notation, or those that replace it."""
    for subject in Subject(name.strip("<>")), Subject(label=name):
        if rows := vocabulary.resolve(subject):
            return [vocabulary[row] for row in rows]
    fitting = [c for c in vocabulary if _ends(c.uri, name)]
    if len(fitting) == 1:
        return [vocabulary[row] for row in vocabulary.current[fitting[0].uri]] or fitting
    hits = Search(vocabulary)(name, LISTED)
    near = ", ".join(f"{hit.matched!r} <{hit.concept.uri}>" for hit in hits)
    remedy = f"Give the URI of one, such as {near}." if near else "Try `vihje vocab search`."
    raise VihjeError(f"No single concept is called {name!r}. {remedy}")


def _group(vocabulary: Vocabulary, kind: str, name: str) -> str:
    groups = groups_of(vocabulary, kind)
    labelled = {g.uri for g in groups if label_key(name) in map(label_key, g.preferred.values())}
    fitting = [group for group in groups if group.uri == name.strip("<>")]
    fitting = fitting or [g for g in groups if g.uri in labelled or _ends(g.uri, name)]
    if len(fitting) == 1:
        return fitting[0].uri
    if not groups:
        raise VihjeError(f"The vocabulary has no {kind}. Filter its SKOS file, or by a branch.")
    listed = ", ".join(group.uri for group in (fitting or groups)[:LISTED])
    cause = f"{'Several' if fitting else 'No'} {kind} are called {name!r}"
    raise VihjeError(f"{cause}. Give one such as {listed}; `vihje vocab show` lists them all.")


def _ends(uri: str, name: str) -> bool:
    """Whether it is the last parts of a URI, as `juho-meta:Concept` of `.../juho-meta/Concept`."""
    whole, end = (re.sub("[#:]", "/", text).strip("/").casefold() for text in (uri, name))
    return f"/{whole}".endswith(f"/{end}")
