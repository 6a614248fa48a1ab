"""Vihje's own API."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from vihje.config import DEFAULT
from vihje.document import Document
from vihje.errors import VihjeError, problem
from vihje.formats import as_documents, read
from vihje.formats.reading import READERS
from vihje.server.gate import LARGEST_BODY
from vihje.server.messages import Json, body, checked, from_json, parsed
from vihje.server.projects import Project, project_of

router = APIRouter(prefix="/api", tags=["Analysis"])
MOST_DOCUMENTS = MOST_FINDINGS = 1000
MOST_LABELS, LONGEST_LABEL = 200, 200
RECORD = {"$ref": "#/components/schemas/Document"}
RECORDS = {"type": "array", "items": RECORD, "maxItems": MOST_DOCUMENTS}
WRAPPED = {"type": "object", "properties": {"documents": RECORDS}, "required": ["documents"]}
_reader = ThreadPoolExecutor(1)  # PDFium takes one caller at a time


def _listed(given: object) -> object:
    """`a,b` is two, but where there are several values, each may have commas of its own."""
    items = [given] if isinstance(given, str) else given
    if isinstance(items, list) and len(items) == 1 and isinstance(items[0], str):
        return [item.strip() for item in items[0].split(",") if item.strip()]
    return items


def _worded(label: str) -> str:
    if not any(map(str.isalnum, label)):
        raise ValueError("a label needs a letter or a digit")
    return label


Label = Annotated[str, Field(max_length=LONGEST_LABEL), AfterValidator(_worded)]
Several = BeforeValidator(_listed)


class Options(BaseModel, extra="forbid"):
    project: str = DEFAULT
    only: Annotated[list[str], Several] = Field([], description="The layers to compute.")
    limit: int | None = Field(None, ge=1, le=MOST_FINDINGS, description="Findings in a ranking.")
    threshold: float | None = Field(None, ge=0, le=1, description="The lowest score to keep.")
    language: str | None = Field(None, description="Of the texts; otherwise it is identified.")
    label_language: str | None = Field(None, description="Of the subjects' labels.")
    explain: bool | None = Field(None, description="Give the evidence for each subject.")
    topics: Annotated[list[Label], Several] = Field(
        [], max_length=MOST_LABELS, description="Labels, in place of the project's topics."
    )


class Batch(BaseModel):
    documents: list[Document]


class Offer(BaseModel):
    id: str
    title: str
    layers: list[str]
    languages: list[str] = Field(description="Of the vocabulary's labels.")
    label_language: str | None = Field(description="Unless they follow the text's language.")
    vocabulary: bool
    has_register: bool = Field(alias="register")
    learn: bool


class Offers(BaseModel):
    projects: list[Offer]
    token: bool = Field(description="Whether the archive and learning need one.")


@router.post(
    "/analyze",
    responses={200: {"model": Document | list[Document] | Batch}},
    openapi_extra=body("application/json", {"anyOf": [RECORD, RECORDS, WRAPPED]}),
)
async def analyze(request: Request, options: Annotated[Options, Query()]) -> Json:
    """Analyze a record, an array of records or `{"documents": [...]}`, and answer in that shape.

    With `only=sentiment`, the organisations that a record lists are judged.
    """
    given, documents = await parsed(request, _documents)
    if _is_wrapped(given):
        beside = {key: value for key, value in given.items() if key != "documents"}
        options = checked(Options, options.model_dump(exclude_defaults=True) | beside)
    project = project_of(request, options.project)
    settings = options.model_dump(exclude={"project", "only", "topics"})
    usual = (*project.layers, "topics") if options.topics else None
    only = tuple(options.only) or usual
    done = await project.analyze(documents, tuple(options.topics), only=only, **settings)
    return await run_in_threadpool(_answer, given, done)


@router.post(
    "/read",
    responses={200: {"model": list[Document]}},
    openapi_extra=body("application/octet-stream", {"type": "string", "format": "binary"}),
)
async def read_file(request: Request, name: Annotated[str, Query(max_length=300)]) -> Json:
    """Turn a file into records. The body is its bytes, and `name` tells its format."""
    reading = _reader.submit(_read, re.split(r"[/\\]", name)[-1], await request.body())
    return await asyncio.wrap_future(reading)


@router.get("/projects", response_model=Offers)
def projects(request: Request) -> dict[str, Any]:
    """What each project can do."""
    state = request.app.state
    return {"projects": [*map(_offer, state.projects.values())], "token": bool(state.access.token)}


def _offer(project: Project) -> dict[str, Any]:
    return {
        "id": project.name,
        "title": project.title,
        "layers": project.layers,
        "languages": project.indexer.label_languages if project.settings.subjects else [],
        "label_language": project.settings.label_language,
        "vocabulary": bool(project.settings.subjects),
        "register": bool(project.settings.register),
        "learn": project.may_learn,
    }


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


def _read(name: str, data: bytes) -> Json:
    """Of the name, only a known suffix reaches the disk."""
    suffix = Path(name).suffix.lower()
    if suffix not in READERS:
        remedy = f"Give a file that ends in one of {' '.join(READERS)}."
        raise problem(name, "this kind of file is not read", remedy)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"upload{suffix}")
        path.write_bytes(data)
        try:
            documents = [*islice(read(path), MOST_DOCUMENTS + 1)]
            if len(documents) == 1 and documents[0].error and not documents[0].text:
                raise VihjeError(documents[0].error)
        except VihjeError as error:
            raise VihjeError(str(error).replace(str(path), name)) from error
    check_count(len(documents))
    if sum(len(document.text) for document in documents) > LARGEST_BODY:
        raise HTTPException(413, f"{name} has too much text. Use `vihje analyze`.")
    records = [document.to_record() for document in documents]
    for record in records:
        for key in "id", "error":
            if isinstance(record.get(key), str):
                record[key] = record[key].replace(str(path), name).replace(path.name, name)
    return Json(records)


def check_count(documents: int) -> None:
    if documents > MOST_DOCUMENTS:
        remedy = "Send them in parts, or use `vihje analyze`."
        raise HTTPException(413, f"There are more than {MOST_DOCUMENTS:,} documents. {remedy}")
