"""Searching a project's vocabulary and register, for type-ahead and for reconciliation."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from vihje.document import Link, Subject
from vihje.organisations import RegisterSearch
from vihje.server.problems import CodedError
from vihje.server.projects import Project, ProjectParameter
from vihje.subjects.language_indexer import LanguageIndexer
from vihje.text.languages import language_code
from vihje.vocabulary import Concept
from vihje.vocabulary.search import Hit, Search

router = APIRouter(prefix="/api", tags=["Look-up"])
Kind = Literal["vocabulary", "register"]
MAX_HITS = 100
Limit = Annotated[int, Query(ge=1, le=MAX_HITS)]


@dataclass(frozen=True)
class SearchResult:
    id: str
    name: str
    notation: str | None
    score: float
    certain: bool


def check_has(project: Project, kind: Kind) -> None:
    if not (project.settings.subjects if kind == "vocabulary" else project.settings.register):
        raise CodedError(404, f"The project '{project.name}' has no {kind}.", f"no-{kind}")


def find(
    project: Project, kind: Kind, query: str, limit: int, language: str | None = None
) -> list[SearchResult]:
    """Search the vocabulary or the register, and return the best results first."""
    check_has(project, kind)
    if kind == "register":
        return _organisations(project, query, limit)
    return _concepts(project, query, limit, language)


@router.get("/vocabulary", response_model_exclude={"__all__": {"evidence"}})
def vocabulary(
    project: ProjectParameter, q: str, language: str | None = None, limit: Limit = 10
) -> list[Subject]:
    """Concepts by a label in any language, a notation or a URI, or by the beginning of a label."""
    found = find(project, "vocabulary", q, limit, language)
    return [Subject(one.id, one.name, one.score, one.notation) for one in found]


@router.get("/register")
def register(project: ProjectParameter, q: str, limit: Limit = 10) -> list[Link]:
    """Organisations by a name, an alias or a code, or by the beginning of a name."""
    return [Link(one.name, one.id, one.score) for one in find(project, "register", q, limit)]


def _concepts(project: Project, query: str, limit: int, language: str | None) -> list[SearchResult]:
    """Search each of the project's vocabularies, leaving out the excluded concepts."""
    language = language_code(language or project.settings.label_language or project.language)
    parts = sorted(project.indexer.parts, key=lambda part: part.language == language)
    hits: dict[str, Hit] = {}
    for part in {part.path: part for part in parts}.values():
        search = project.reloaders["subjects"].index(Search, part.vocabulary)
        found = search(query, limit, language, partial(_is_allowed, part))
        hits |= {hit.concept.uri: hit for hit in found}
    return [
        SearchResult(
            h.concept.uri, h.concept.label(language), h.concept.notation, h.score, h.certain
        )
        for h in sorted(hits.values(), key=lambda hit: -hit.score)[:limit]
    ]


def _is_allowed(part: LanguageIndexer, concept: Concept) -> bool:
    return part.excluded is None or not part.excluded[part.vocabulary.current[concept.uri][0]]


def _organisations(project: Project, query: str, limit: int) -> list[SearchResult]:
    search = project.reloaders["organisations"].index(RegisterSearch, project.step("organisations"))
    return [SearchResult(h.code, h.name, None, h.score, h.certain) for h in search(query, limit)]
