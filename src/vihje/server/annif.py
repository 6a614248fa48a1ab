"""Annif's protocol, so that a library's integrations need only a new address."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from vihje.document import Document, Subject
from vihje.formats import as_documents
from vihje.server.access import authorised
from vihje.server.api import MAX_FINDINGS
from vihje.server.bodies import FORM, Json, body, check_count, form_of
from vihje.server.problems import as_status
from vihje.server.projects import Project, project_of
from vihje.text.identify import language_probabilities
from vihje.text.languages import language_code

router = APIRouter(prefix="/v1", tags=["Annif's protocol"])
METADATA = "metadata_"
EXAMPLE = {"text": "Linnut muuttavat keväällä pohjoiseen."}


class SuggestOptions(BaseModel):
    limit: int | None = Field(None, ge=0, lt=2**31)
    threshold: float | None = Field(None, ge=0, le=1)
    language: str | None = Field(None, description="Of the labels.")


class SuggestForm(SuggestOptions):
    """Further fields, such as `metadata_title`, are the text's metadata."""

    text: str


class Text(BaseModel):
    text: str
    document_id: str | None = None
    metadata: dict[str, str] = {}


class Texts(BaseModel):
    documents: list[Text] = Field(max_length=32)


class GoldSubject(BaseModel):
    uri: str


class IndexedText(BaseModel):
    text: str = ""
    metadata: dict[str, str] = {}
    subjects: list[GoldSubject] = []


class LanguageQuery(BaseModel):
    text: str
    languages: list[Annotated[str, Field(pattern="^[A-Za-z]{2,3}$")]] = Field(
        min_length=1, max_length=5
    )


class LanguageScore(BaseModel):
    language: str | None
    score: float


class Suggestion(BaseModel):
    uri: str
    label: str
    notation: str | None
    score: float


class Suggestions(BaseModel):
    results: list[Suggestion]
    document_id: str | None = None


class AnnifVocab(BaseModel):
    vocab_id: str
    languages: list[str]
    size: int
    loaded: bool = True


class AnnifProject(BaseModel):
    project_id: str
    name: str
    language: str
    backend: dict[Literal["backend_id"], str]
    vocab: AnnifVocab
    vocab_language: str
    is_trained: bool = True
    modification_time: str


@router.post(
    "/projects/{project_id}/suggest",
    responses={200: {"model": Suggestions}},
    openapi_extra=body(EXAMPLE, SuggestForm.model_json_schema(), FORM),
)
async def suggest(request: Request, project_id: str) -> Json:
    """Suggest subjects for a text."""
    project, fields = await _project(request, project_id), await form_of(request)
    form = SuggestForm.model_validate(fields)
    metadata = {k.removeprefix(METADATA): v for k, v in fields.items() if k.startswith(METADATA)}
    (results,) = await _suggest(project, [Document(form.text, metadata=metadata)], form)
    return Json({"results": results})


@router.post(
    "/projects/{project_id}/suggest-batch",
    responses={200: {"model": list[Suggestions]}},
    openapi_extra=body({"documents": [EXAMPLE]}),
)
async def suggest_batch(
    request: Request, project_id: str, batch: Texts, options: Annotated[SuggestOptions, Query()]
) -> Json:
    """Suggest subjects for up to 32 texts."""
    documents = [*as_documents(one.model_dump(exclude={"document_id"}) for one in batch.documents)]
    found = await _suggest(await _project(request, project_id), documents, options)
    pairs = zip(batch.documents, found, strict=True)
    return Json([{"results": results, "document_id": one.document_id} for one, results in pairs])


@router.post(
    "/projects/{project_id}/learn",
    status_code=204,
    dependencies=[Depends(authorised)],
    openapi_extra=body([EXAMPLE | {"subjects": [{"uri": "http://example.org/birds"}]}]),
)
async def learn(request: Request, project_id: str, texts: list[IndexedText]) -> None:
    """Learn from indexed documents, if the project allows it."""
    project = await _project(request, project_id)
    check_count(len(texts))
    records = (one.model_dump() for one in texts if one.text.strip() and one.subjects)
    await run_in_threadpool(project.learn, [*as_documents(records)])


@router.get("/")
async def about() -> dict[Literal["title", "version"], str]:
    """The service and its version."""
    return {"title": "Annif REST API, served by Vihje", "version": version("vihje")}


@router.get("/projects")
def list_projects(request: Request) -> dict[Literal["projects"], list[AnnifProject]]:
    """The projects that have subjects."""
    return {"projects": [*map(_describe, _projects(request))]}


@router.get("/projects/{project_id}")
async def show_project(request: Request, project_id: str) -> AnnifProject:
    """One project."""
    return _describe(await _project(request, project_id))


@router.get("/vocabs")
def list_vocabs(request: Request) -> dict[Literal["vocabs"], list[AnnifVocab]]:
    """The vocabularies, each named after its file or model."""
    found = {one.vocab_id: one for one in map(_vocab, _projects(request))}
    return {"vocabs": [*found.values()]}


@router.post("/detect-language", openapi_extra=body(EXAMPLE | {"languages": ["fi", "sv", "en"]}))
def detect_language(asked: LanguageQuery) -> dict[Literal["results"], list[LanguageScore]]:
    """The probability of each candidate, and under null that of any other language."""
    candidates = [code.lower() for code in asked.languages]
    found = language_probabilities(asked.text, candidates) if asked.text.strip() else {}
    scores: dict[str | None, float] = {
        code: round(min(found.get(code.lower(), 0), 1), 4) for code in asked.languages
    }
    scores[None] = round(max(1 - sum(scores.values()), 0), 4)
    ranked = sorted(scores.items(), key=lambda pair: -pair[1])
    return {"results": [LanguageScore(language=code, score=score) for code, score in ranked]}


def _projects(request: Request) -> list[Project]:
    return [one for one in request.app.state.projects.values() if one.settings.subjects]


async def _project(request: Request, name: str) -> Project:
    """Its subjects are loaded first, so that using them never blocks the event loop."""
    project = project_of(request, name)
    if not project.settings.subjects:
        raise HTTPException(404, f"The project '{name}' has no subjects. See --subjects.")
    if not project.reloaders["subjects"].loads:
        with as_status(503):
            await run_in_threadpool(project.step, "subjects")
    return project


async def _suggest(
    project: Project, documents: list[Document], options: SuggestOptions
) -> list[list[dict[str, Any]]]:
    limit = project.settings.limit if options.limit is None else min(options.limit, MAX_FINDINGS)
    done = await project.analyze(
        [replace(document, language=project.language_of(document)) for document in documents],
        only=("subjects",),
        limit=limit or None,
        threshold=options.threshold,
        label_language=options.language or _label_language(project),
        explain=False,
    )
    if failed := next((document.error for document in done if document.error), None):
        raise HTTPException(503, failed)  # this protocol has no other way to tell it
    return [[*map(_result, (document.subjects or [])[:limit])] for document in done]


def _result(subject: Subject) -> dict[str, Any]:
    return {name: getattr(subject, name) for name in Suggestion.model_fields}


def _label_language(project: Project) -> str:
    return language_code(project.settings.label_language or project.language)


def _describe(project: Project) -> AnnifProject:
    return AnnifProject(
        project_id=project.name,
        name=project.title,
        language=project.language,
        backend={"backend_id": project.indexer.by_language[project.language].method},
        vocab=_vocab(project),
        vocab_language=_label_language(project),
        modification_time=project.reloaders["subjects"].modified.isoformat(),
    )


def _vocab(project: Project) -> AnnifVocab:
    part = project.indexer.by_language[project.language]
    return AnnifVocab(
        vocab_id=Path(project.settings.vocab or part.path).stem,
        languages=project.indexer.label_languages,
        size=len(part.vocabulary),
    )
