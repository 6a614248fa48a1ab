"""Vihje's own API: analysis, and the list of projects."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from vihje.config import DEFAULT
from vihje.document import Document, Subject
from vihje.errors import VihjeError
from vihje.formats import as_documents
from vihje.server.access import refusal
from vihje.server.bodies import MAX_DOCUMENTS, Json, body, check_count, from_json, parse_body
from vihje.server.projects import Project, project_of

router = APIRouter(prefix="/api", tags=["Analysis"])
MAX_FINDINGS, MAX_LABELS, MAX_LABEL_LENGTH = 1000, 200, 200
EXAMPLE = {"id": "a1", "language": "et", "text": "Korvike AS sai trahvi."}
RECORD = {"$ref": "#/components/schemas/Document"}
RECORDS = {
    "type": "array",
    "items": {"anyOf": [RECORD, {"type": "string"}]},
    "maxItems": MAX_DOCUMENTS,
}
WRAPPED = {"type": "object", "properties": {"documents": RECORDS}, "required": ["documents"]}


def _split(given: object) -> object:
    """A single value is split at commas. Several values may each contain commas."""
    items = [given] if isinstance(given, str) else given
    if isinstance(items, list) and len(items) == 1 and isinstance(items[0], str):
        return [item.strip() for item in items[0].split(",") if item.strip()]
    return items


def _check_label(label: str) -> str:
    if not any(map(str.isalnum, label)):
        raise ValueError("a label needs a letter or a digit")
    return label


Label = Annotated[str, Field(max_length=MAX_LABEL_LENGTH), AfterValidator(_check_label)]
CommaSeparated = BeforeValidator(_split)


class Options(BaseModel, extra="forbid"):
    project: str = DEFAULT
    only: Annotated[list[str], CommaSeparated] = Field([], description="The layers to compute.")
    limit: int | None = Field(None, ge=1, le=MAX_FINDINGS, description="Findings in a ranking.")
    threshold: float | None = Field(None, ge=0, le=1, description="The lowest score to keep.")
    language: str | None = Field(None, description="Of the texts; otherwise it is identified.")
    label_language: str | None = Field(None, description="Of the subjects' labels.")
    explain: bool | None = Field(None, description="Give the evidence for each subject.")
    topics: Annotated[list[Label], CommaSeparated] = Field(
        [], max_length=MAX_LABELS, description="Labels, in place of the project's topics."
    )


class Batch(BaseModel):
    documents: list[Document]


class ProjectInfo(BaseModel):
    id: str
    title: str
    layers: list[str]
    languages: list[str] = Field(description="Of the vocabulary's labels.")
    label_language: str | None = Field(description="Unless they follow the text's language.")
    vocabulary: bool
    has_register: bool = Field(alias="register")
    learn: bool


class ProjectList(BaseModel):
    projects: list[ProjectInfo]
    token: bool = Field(description="Whether the archive and learning need one.")


@router.post(
    "/analyze",
    responses={200: {"model": Document | list[Document] | Batch}},
    openapi_extra=body(EXAMPLE, {"anyOf": [RECORD, RECORDS, WRAPPED]})
    | {"security": [{}, {"token": []}]},
)
async def analyze(request: Request, options: Annotated[Options, Query()]) -> Json:
    """Analyze a record, an array of records or `{"documents": [...]}`, and answer in that shape.

    With `only=sentiment`, the organisations that a record lists are judged. The token is optional:
    without it, the evidence names no similar documents, since they may be in the archive.
    """
    given, documents = await parse_body(request, _documents)
    if _is_wrapped(given):
        beside = {key: value for key, value in given.items() if key != "documents"}
        options = Options.model_validate(options.model_dump(exclude_defaults=True) | beside)
    project = project_of(request, options.project)
    settings = options.model_dump(exclude={"project", "only", "topics"})
    usual = (*project.layers, "topics") if options.topics else None
    only = tuple(options.only) or usual
    done = await project.analyze(documents, tuple(options.topics), only=only, **settings)
    if refusal(request):
        done = [replace(d, subjects=d.subjects and [*map(_public, d.subjects)]) for d in done]
    return await run_in_threadpool(_answer, given, done)


@router.get("/projects", response_model=ProjectList)
def projects(request: Request) -> dict[str, Any]:
    """What each configured project can do."""
    state = request.app.state
    configured = [_info(state.projects[name]) for name in state.configured]
    return {"projects": configured, "token": bool(state.access.token)}


def _info(project: Project) -> dict[str, Any]:
    return {
        "id": project.name,
        "title": project.title,
        "layers": project.layers,
        "languages": project.indexer.label_languages if project.settings.subjects else [],
        "label_language": project.settings.label_language,
        "vocabulary": bool(project.settings.subjects),
        "register": bool(project.settings.register),
        "learn": bool(project.learners),
    }


def _public(subject: Subject) -> Subject:
    return replace(subject, evidence=subject.evidence and replace(subject.evidence, documents=[]))


def _is_wrapped(given: object) -> bool:
    return isinstance(given, dict) and "documents" in given and "text" not in given


def _documents(data: bytes) -> tuple[Any, list[Document]]:
    given = from_json(data)
    records = given["documents"] if _is_wrapped(given) else given
    if isinstance(given, dict) and records is given:
        records = [given]
    if not isinstance(records, list) or not all(isinstance(r, dict | str) for r in records):
        raise VihjeError('Send a record such as {"text": "..."}, or an array of records.')
    check_count(len(records))
    return given, [*as_documents(records)]


def _answer(given: object, documents: list[Document]) -> Json:
    records = [document.to_record() for document in documents]
    if _is_wrapped(given):
        return Json({"documents": records})
    return Json(records if isinstance(given, list) else records[0])
