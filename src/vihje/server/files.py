"""Files that are uploaded and downloaded. The readers and writers work on a temporary copy."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import islice, product
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from vihje.document import Document
from vihje.errors import VihjeError, problem
from vihje.formats import read
from vihje.formats.reading import READERS
from vihje.formats.writing import catalogue_format
from vihje.server.bodies import MAX_BODY, MAX_DOCUMENTS, Json, body, check_count
from vihje.server.problems import Notice

router = APIRouter(prefix="/api", tags=["Analysis"])
BYTES = {"schema": {"type": "string", "format": "binary"}}
MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "jsonl": "application/x-ndjson",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "bin": "application/octet-stream",
}
_log = logging.getLogger("vihje.formats")
_reading = threading.Lock()  # PDFium is not thread-safe


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes

    @contextmanager
    def saved(self) -> Iterator[Path]:
        """Save to a temporary file that keeps only the suffix. Errors show the uploaded name."""
        suffix = Path(self.name).suffix.lower()
        if suffix not in READERS:
            remedy = f"Give a file that ends in one of {' '.join(READERS)}."
            raise problem(self.name, "this kind of file is not read", remedy, code="unsupported")
        with TemporaryDirectory() as folder:
            (path := Path(folder, f"upload{suffix}")).write_bytes(self.data)
            try:
                yield path
            except VihjeError as error:
                raise VihjeError(self.renamed(str(error), path), error.code or "broken") from error

    def renamed(self, text: str, path: Path) -> str:
        return text.replace(str(path), path.name).replace(path.name, self.name)


async def _upload(
    request: Request, name: Annotated[str, Query(max_length=300, description="Tells the format.")]
) -> Upload:
    return Upload(re.split(r"[/\\]", name)[-1], await request.body())


Uploaded = Annotated[Upload, Depends(_upload)]


def file_body(example: str) -> dict[str, Any]:
    """`openapi_extra` for a route that takes a file. The console can send a typed one too."""
    extra = body(example, {"type": "string"}, "text/plain")
    extra["requestBody"]["content"][MEDIA_TYPES["bin"]] = BYTES
    return extra


class FileContents(BaseModel):
    documents: list[Document]
    writable: bool = Field(description="Whether `/api/archive/reviewed` can write it back.")
    warnings: list[Notice] = Field(description="Of sheets and columns that were left out.")


@router.post(
    "/read",
    responses={200: {"model": list[Document] | FileContents}},
    openapi_extra=file_body("text\nKorvike AS sai trahvi.\n"),
)
def read_file(upload: Uploaded, details: bool = False) -> Json:
    """Turn a file into records. The body is its bytes. `details` adds what else is known of it."""
    with upload.saved() as path:
        documents, warnings = read_documents(path)
    records = [document.to_record() for document in documents]
    notices, writable = [*map(asdict, warnings)], any(map(catalogue_format, documents))
    for record, key in product(records + notices, ["id", "error", "detail"]):
        if isinstance(record.get(key), str):
            record[key] = upload.renamed(record[key], path)
    contents = {"documents": records, "writable": writable, "warnings": notices}
    return Json(contents if details else records)


@contextmanager
def reading() -> Iterator[list[Notice]]:
    """Lets one thread read at a time. Afterwards the list holds the readers' warnings."""
    warnings: list[Notice] = []
    with _reading:
        _log.addHandler(logged := BufferingHandler(MAX_DOCUMENTS))
        try:
            yield warnings
        finally:
            _log.removeHandler(logged)
    warnings += [Notice(r.code, r.getMessage()) for r in logged.buffer if hasattr(r, "code")]


def read_documents(path: Path) -> tuple[list[Document], list[Notice]]:
    with reading() as warnings:
        documents = [*islice(read(path), MAX_DOCUMENTS + 1)]
    if len(documents) == 1 and documents[0].error and not documents[0].text:
        raise VihjeError(documents[0].error, documents[0].error_code)
    check_count(len(documents))
    if sum(len(document.text) for document in documents) > MAX_BODY:
        raise HTTPException(413, "The file has too much text. Use `vihje analyze`.")
    return documents, warnings


def download(content: bytes, name: str, kind: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="vihje-{name}"'}
    return Response(content, headers=headers, media_type=MEDIA_TYPES[kind])


def file_response(*kinds: str) -> dict[str, Any]:
    """Keywords for a route that answers with a file."""
    content = {MEDIA_TYPES[one]: BYTES for one in kinds}
    return {"response_class": Response, "responses": {200: {"content": content}}}
