"""The W3C Reconciliation Service API 0.2, with which OpenRefine matches a column of names."""

import re
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, RootModel

from vihje.server.lookup import MOST_HITS, Entity, Kind, check_has, find
from vihje.server.messages import FORM, Json, body, checked, form_of, from_json
from vihje.server.projects import Project, project_of

router = APIRouter(prefix="/reconcile/{project}/{kind}", tags=["Reconciliation"])
MOST_QUERIES, SHOWN = 100, 10
TYPES = {
    "vocabulary": {"id": "http://www.w3.org/2004/02/skos/core#Concept", "name": "Concept"},
    "register": {"id": "https://schema.org/Organization", "name": "Organisation"},
}


class Question(BaseModel, coerce_numbers_to_str=True):
    """Types and properties are allowed, but do not narrow the search."""

    query: str = ""
    limit: int = Field(SHOWN, ge=0)


class Questions(RootModel[dict[str, Question]]):
    pass


class Form(BaseModel):
    queries: str = Field(description='JSON, such as {"q0": {"query": "Tallink"}}.')


@dataclass(frozen=True)
class Service:
    project: Project
    kind: Kind

    def answer(self, queries: str) -> Json:
        asked = checked(Questions, from_json(queries)).root
        if len(asked) > MOST_QUERIES:
            raise HTTPException(413, f"Send at most {MOST_QUERIES} queries at a time.")
        found = {key: self.find(one.query, one.limit) for key, one in asked.items()}
        return Json({key: {"result": result} for key, result in found.items()})

    def find(self, query: str, limit: int) -> list[dict[str, Any]]:
        return [*map(self._candidate, find(self.project, self.kind, query, min(limit, MOST_HITS)))]

    def manifest(self, url: str) -> Json:
        manifest: dict[str, Any] = {
            "versions": ["0.2"],
            "name": f"Vihje: the {self.kind} of {self.project.title}",
            "serviceVersion": version("vihje"),
            "identifierSpace": f"{url}/",
            "schemaSpace": TYPES[self.kind]["id"],
            "defaultTypes": [TYPES[self.kind]],
            "suggest": {"entity": {"service_url": url, "service_path": "/suggest"}},
            "batchSize": MOST_QUERIES,
        }
        if self.kind == "vocabulary":
            uris = self.project.indexer.choices[self.project.language].vocabulary.uris
            manifest["identifierSpace"] = re.sub("[^/#:]*$", "", uris[len(uris) // 2])
            manifest["view"] = {"url": url + "/view?id={{id}}"}
        return Json(manifest)

    def _candidate(self, entity: Entity) -> dict[str, Any]:
        return {
            "id": entity.id,
            "name": entity.name,
            "description": entity.note or entity.id,
            "type": [TYPES[self.kind]],
            "score": round(100 * entity.score, 1),
            "match": entity.certain,
        }


async def _service(request: Request, project: str, kind: Kind) -> Service:
    check_has(own := project_of(request, project), kind)
    return Service(own, kind)


Asked = Annotated[Service, Depends(_service)]


@router.get("")
def manifest(request: Request, service: Asked, queries: str | None = None) -> Json:
    """The manifest: give OpenRefine this address. With `queries`, the same as a POST."""
    url = str(request.url.replace(query=""))
    return service.manifest(url) if queries is None else service.answer(queries)


@router.post("", openapi_extra=body(FORM, Form.model_json_schema()))
async def reconcile(request: Request, service: Asked) -> Json:
    """Candidates for each query, scored from 0 to 100. `match` marks one that is certain."""
    form = checked(Form, {**request.query_params, **await form_of(request)})
    return await run_in_threadpool(service.answer, form.queries)


@router.get("/suggest")
def suggest_entities(service: Asked, prefix: str, cursor: Annotated[int, Query(ge=0)] = 0) -> Json:
    """Entities for what has been typed so far, after the first `cursor` of them."""
    found = service.find(prefix, cursor + SHOWN)[cursor:]
    return Json({"result": [{k: one[k] for k in ("id", "name", "description")} for one in found]})


@router.get("/view", status_code=307, response_class=RedirectResponse)
def view(service: Asked, uri: Annotated[str, Query(alias="id")]) -> str:
    """Leads to a concept's own page. A client escapes the id, so it cannot be the link itself."""
    if uri.startswith(("http://", "https://")) and uri in (c["id"] for c in service.find(uri, 1)):
        return uri
    raise HTTPException(404, f"The {service.kind} has no such page.")
