"""The W3C Reconciliation Service API 0.2, with which OpenRefine matches a column of names."""

import re
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, TypeAdapter
from pydantic.alias_generators import to_camel

from vihje.server.bodies import FORM, body, form_of, from_json
from vihje.server.lookup import MAX_HITS, Kind, check_has, find
from vihje.server.projects import Project, project_of

router = APIRouter(prefix="/reconcile/{project}/{kind}", tags=["Reconciliation"])
MAX_QUERIES, LIMIT = 100, 10
EXAMPLE = {"queries": '{"q0": {"query": "linnut"}}'}
TYPES = {
    "vocabulary": {"id": "http://www.w3.org/2004/02/skos/core#Concept", "name": "Concept"},
    "register": {"id": "https://schema.org/Organization", "name": "Organisation"},
}


class EntityQuery(BaseModel, coerce_numbers_to_str=True):
    """Types and properties are allowed, but do not narrow the search."""

    query: str = ""
    limit: int = Field(LIMIT, ge=0)


class QueriesForm(BaseModel):
    queries: str = Field(description="A JSON object of queries.")


class Candidate(BaseModel):
    id: str
    name: str
    description: str
    type: list[dict[str, str]]
    score: float = Field(description="From 0 to 100.")
    match: bool = Field(description="Whether it is certain.")


class Manifest(BaseModel, alias_generator=to_camel, populate_by_name=True):
    versions: list[str] = ["0.2"]
    name: str
    service_version: str = version("vihje")
    identifier_space: str
    schema_space: str
    default_types: list[dict[str, str]]
    suggest: dict[Literal["entity"], dict[str, str]]
    batch_size: int = MAX_QUERIES
    view: dict[Literal["url"], str] | None = None


Result = dict[Literal["result"], list[Candidate]]
QUERIES = TypeAdapter(dict[str, EntityQuery])


@dataclass(frozen=True)
class Service:
    project: Project
    kind: Kind

    def answer(self, queries: str) -> dict[str, Result]:
        asked = QUERIES.validate_python(from_json(queries))
        if len(asked) > MAX_QUERIES:
            raise HTTPException(413, f"Send at most {MAX_QUERIES} queries at a time.")
        return {key: {"result": self.find(one.query, one.limit)} for key, one in asked.items()}

    def find(self, query: str, limit: int) -> list[Candidate]:
        return [
            Candidate(
                id=one.id,
                name=one.name,
                description=one.notation or one.id,
                type=[TYPES[self.kind]],
                score=round(100 * one.score, 1),
                match=one.certain,
            )
            for one in find(self.project, self.kind, query, min(limit, MAX_HITS))
        ]

    @property
    def uris(self) -> list[str]:
        return [uri for one in self.project.indexer.vocabularies for uri in one.uris]

    def manifest(self, url: str) -> Manifest:
        manifest = Manifest(
            name=f"Vihje: the {self.kind} of {self.project.title}",
            identifier_space=f"{url}/",
            schema_space=TYPES[self.kind]["id"],
            default_types=[TYPES[self.kind]],
            suggest={"entity": {"service_url": url, "service_path": "/suggest"}},
        )
        if self.kind == "vocabulary":
            manifest.identifier_space = re.sub("[^/#:]*$", "", self.uris[len(self.uris) // 2])
            manifest.view = {"url": url + "/view?id={{id}}"}
        return manifest


async def _service(request: Request, project: str, kind: Kind) -> Service:
    check_has(found := project_of(request, project), kind)
    return Service(found, kind)


ServiceParameter = Annotated[Service, Depends(_service)]


@router.get("", response_model_exclude_none=True)
def manifest(
    request: Request, service: ServiceParameter, queries: str | None = None
) -> Manifest | dict[str, Result]:
    """The service's manifest: give OpenRefine this address. With `queries`, the same as a POST."""
    prefix = request.headers.get("x-forwarded-prefix", "").rstrip("/")
    url = request.url.replace(path=prefix + request.url.path, query="")
    return service.manifest(str(url)) if queries is None else service.answer(queries)


@router.post("", openapi_extra=body(EXAMPLE, QueriesForm.model_json_schema(), FORM))
async def reconcile(request: Request, service: ServiceParameter) -> dict[str, Result]:
    """The candidates for each query."""
    form = QueriesForm.model_validate({**request.query_params, **await form_of(request)})
    return await run_in_threadpool(service.answer, form.queries)


@router.get("/suggest")
def suggest_entities(
    service: ServiceParameter, prefix: str, cursor: Annotated[int, Query(ge=0)] = 0
) -> Result:
    """Entities for what has been typed so far, after the first `cursor` of them."""
    return {"result": service.find(prefix, cursor + LIMIT)[cursor:]}


@router.get("/view", status_code=307, response_class=RedirectResponse)
def view(service: ServiceParameter, uri: Annotated[str, Query(alias="id")]) -> str:
    """Redirect to a concept's own page.

    If the client has not escaped a `#` in the id, the browser keeps what follows it, and adds
    that to the redirect.
    """
    is_page = service.kind == "vocabulary" and uri.startswith(("http://", "https://"))
    if is_page and any(uri in (one, one.partition("#")[0]) for one in service.uris):
        return uri
    raise HTTPException(404, f"The {service.kind} has no such page.")
