"""Files that are uploaded and downloaded. The readers and writers work on a temporary copy."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from vihje.document import Document
from vihje.errors import VihjeError, problem
from vihje.formats import read
from vihje.formats.reading import READERS
from vihje.server.bodies import MAX_BODY, MAX_DOCUMENTS, Json, body, check_count

router = APIRouter(prefix="/api", tags=["Analysis"])
BYTES = {"type": "string"}, "application/octet-stream"
_reading = threading.Lock()  # PDFium takes one caller at a time


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes

    @contextmanager
    def saved(self) -> Iterator[Path]:
        """Of the name, only a known suffix reaches the disk. Errors show the name that was sent."""
        suffix = Path(self.name).suffix.lower()
        if suffix not in READERS:
            remedy = f"Give a file that ends in one of {' '.join(READERS)}."
            raise problem(self.name, "this kind of file is not read", remedy, code="unsupported")
        with TemporaryDirectory() as folder:
            (path := Path(folder, f"upload{suffix}")).write_bytes(self.data)
            try:
                yield path
            except VihjeError as error:
                raise VihjeError(self.renamed(str(error), path), error.code) from error

    def renamed(self, text: str, path: Path) -> str:
        return text.replace(str(path), path.name).replace(path.name, self.name)


async def _upload(
    request: Request, name: Annotated[str, Query(max_length=300, description="Tells the format.")]
) -> Upload:
    return Upload(re.split(r"[/\\]", name)[-1], await request.body())


Uploaded = Annotated[Upload, Depends(_upload)]


@router.post(
    "/read",
    responses={200: {"model": list[Document]}},
    openapi_extra=body("Korvike AS sai trahvi.", *BYTES),
)
def read_file(upload: Uploaded) -> Json:
    """Turn a file into records. The body is the file's bytes."""
    with upload.saved() as path:
        records = [document.to_record() for document in read_documents(path)]
    for record in records:
        for key in "id", "error":
            if isinstance(record.get(key), str):
                record[key] = upload.renamed(record[key], path)
    return Json(records)


def read_documents(path: Path) -> list[Document]:
    with _reading:
        documents = [*islice(read(path), MAX_DOCUMENTS + 1)]
    if len(documents) == 1 and documents[0].error and not documents[0].text:
        raise VihjeError(documents[0].error, documents[0].error_code)
    check_count(len(documents))
    if sum(len(document.text) for document in documents) > MAX_BODY:
        raise HTTPException(413, "The file has too much text. Use `vihje analyze`.")
    return documents


def download(name: str, write: Callable[[Path], object], media_type: str) -> Response:
    with TemporaryDirectory() as folder:
        write(path := Path(folder, name))
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(path.read_bytes(), headers=headers, media_type=media_type)


def file_response(*media_types: str) -> dict[str, Any]:
    """Keywords for a route that answers with a file."""
    content = {kind: {"schema": {"type": "string", "format": "binary"}} for kind in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}
