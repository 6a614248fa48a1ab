"""Searching a project's vocabulary and register, for type-ahead and for reconciliation."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, cast

from fastapi import APIRouter, HTTPException, Query, Request

from vihje.config import DEFAULT
from vihje.document import Link, Subject
from vihje.server.projects import Project, project_of
from vihje.text.languages import language_code

if TYPE_CHECKING:
    from vihje.organisations.linker import Linker

router = APIRouter(prefix="/api", tags=["Look-up"])
T = TypeVar("T")
Kind = Literal["vocabulary", "register"]
MOST_HITS = 100
Limit = Annotated[int, Query(ge=1, le=MOST_HITS)]
_indexing = threading.Lock()


@dataclass(frozen=True)
class Entity:
    id: str
    name: str
    note: str | None  # a concept's notation
    score: float
    certain: bool


def check_has(project: Project, kind: Kind) -> None:
    if not (project.settings.subjects if kind == "vocabulary" else project.settings.register):
        raise HTTPException(404, f"The project '{project.name}' has no {kind}.")


def find(
    project: Project, kind: Kind, query: str, limit: int, language: str | None = None
) -> list[Entity]:
    """The best first."""
    check_has(project, kind)
    if kind == "register":
        return _organisations(project, query, limit)
    return _concepts(project, query, limit, language)


@router.get("/vocabulary", response_model_exclude={"__all__": {"evidence"}})
def vocabulary(
    request: Request, q: str, project: str = DEFAULT, language: str | None = None, limit: Limit = 10
) -> list[Subject]:
    """Concepts by a label in any language, a notation or a URI, or by the beginning of a label."""
    found = find(project_of(request, project), "vocabulary", q, limit, language)
    return [Subject(one.id, one.name, one.score, one.note) for one in found]


@router.get("/register")
def register(request: Request, q: str, project: str = DEFAULT, limit: Limit = 10) -> list[Link]:
    """Organisations by a name, an alias or a code, or by the beginning of a name."""
    found = find(project_of(request, project), "register", q, limit)
    return [Link(one.name, one.id, one.score) for one in found]


def _concepts(project: Project, query: str, limit: int, language: str | None) -> list[Entity]:
    from vihje.vocabulary.search import Search

    language = language_code(language or project.settings.label_language or project.language)
    choices = project.indexer.choices
    own = language if language in choices else project.language
    search = _index(project, own, Search, choices[own].vocabulary)
    return [
        Entity(h.concept.uri, h.concept.label(language), h.concept.notation, h.score, h.certain)
        for h in search(query, limit, language)
    ]


def _organisations(project: Project, query: str, limit: int) -> list[Entity]:
    from vihje.organisations.search import Search

    search = _index(project, "register", Search, cast("Linker", project.step("organisations")))
    return [Entity(h.code, h.name, None, h.score, h.certain) for h in search(query, limit)]


def _index(project: Project, name: str, make: Callable[[Any], T], source: object) -> T:
    """Made at the first search, and again when its source has been replaced."""
    with _indexing:
        if project.indexes.get(name, (None, None))[0] is not source:
            project.indexes[name] = source, make(source)
        return cast(T, project.indexes[name][1])
