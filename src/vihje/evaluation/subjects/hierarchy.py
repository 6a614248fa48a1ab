"""Credit for suggestions that are near a right concept in the vocabulary."""

from collections import Counter, defaultdict
from itertools import product

from vihje.evaluation.result import Cell, Table
from vihje.evaluation.subjects.rankings import ConceptLookup, Rankings
from vihje.vocabulary import Concept

TOP = 5
FAR = "further off"
CREDITS = {
    "right": 1.0,
    "broader": 0.5,
    "narrower": 0.5,
    "sibling": 0.25,
    "related": 0.25,
    FAR: 0.0,
}
NEAREST_FIRST = list(CREDITS)


def table(rankings: Rankings, lookup: ConceptLookup) -> Table:
    """It has no rows if the vocabulary is not known, or has no relations."""
    kinds, examples = Counter[str](), defaultdict[str, Counter[str]](Counter)
    strict = lenient = 0.0
    golds = (lookup[uri] for ranking in rankings.by_document for uri in ranking.gold)
    is_linked = any(c.broader or c.narrower or c.related for c in golds)
    for ranking in rankings.by_document if is_linked else ():
        suggested = [lookup[uri] for uri in list(ranking.suggested)[:TOP]]
        gold_concepts = [lookup[uri] for uri in ranking.gold]
        pairs = [
            (_relation(one, gold), one.uri, gold.uri)
            for one, gold in product(suggested, gold_concepts)
        ]
        pairs.sort(key=lambda pair: NEAREST_FIRST.index(pair[0]))
        for uri, (kind, gold) in {uri: (kind, gold) for kind, uri, gold in pairs[::-1]}.items():
            kinds[kind] += 1
            if 0 < CREDITS[kind] < 1:
                examples[kind][f"“{lookup.label(uri)}” for “{lookup.label(gold)}”"] += 1
        size = (len(suggested) + len(gold_concepts)) * len(rankings.by_document)
        strict += 2 * sum(ranking.hits[:TOP]) / size
        lenient += 2 * _credit(pairs) / size
    if not kinds:
        return Table("Near misses", "suggestion", {})
    rows: dict[str, dict[str, Cell]] = {
        kind: {
            "count": kinds[kind],
            "share": kinds[kind] / kinds.total(),
            "credit": credit,
            "commonest": "".join(example for example, _ in examples[kind].most_common(1)),
        }
        for kind, credit in CREDITS.items()
    }
    finding = f"With credit for near misses, F1@5 is {lenient:.3f} rather than {strict:.3f}."
    note = (
        "How each of the first five suggestions stands to the nearest of the indexer's subjects. "
        "Siblings share a broader concept. Each of the indexer's subjects gives credit only once."
    )
    facts = {"hierarchical_f1_at_5": lenient}
    return Table("Near misses", "suggestion", rows, None, note, finding=finding, facts=facts)


def _relation(suggested: Concept, gold: Concept) -> str:
    holds = {
        "right": suggested.uri == gold.uri,
        "broader": suggested.uri in gold.broader,
        "narrower": gold.uri in suggested.broader,
        "sibling": not set(gold.broader).isdisjoint(suggested.broader),
        "related": suggested.uri in gold.related,
    }
    return next((kind for kind in holds if holds[kind]), FAR)


def _credit(pairs: list[tuple[str, str, str]]) -> float:
    """Pair off suggestions and gold concepts, the nearest first, so that each counts once."""
    credits_by_uri: dict[str, float] = {}
    matched = set()
    for kind, suggested, gold in pairs:
        if suggested not in credits_by_uri and gold not in matched:
            credits_by_uri[suggested] = CREDITS[kind]
            matched.add(gold)
    return sum(credits_by_uri.values())
