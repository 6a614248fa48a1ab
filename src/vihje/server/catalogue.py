"""A cataloguer's decisions as MARC fields, or written back into the reviewed file."""

from dataclasses import replace

from fastapi import APIRouter, Response

from vihje.analyzer import cataloguing
from vihje.document import Document
from vihje.errors import problem
from vihje.formats import write
from vihje.formats.cataloguing import Cataloguing
from vihje.formats.marc.writing import aleph_fields
from vihje.formats.writing import catalogue_format
from vihje.server.files import Uploaded, download, file_body, file_response, read_documents
from vihje.server.projects import Project, ProjectParameter
from vihje.server.storage import ArchiveParameter

router = APIRouter(tags=["Review"])


@router.get("/documents/{number}/marc")
def get_fields(project: ProjectParameter, archive: ArchiveParameter, number: int) -> list[str]:
    """The accepted subjects as MARC fields, in the form that Aleph pastes."""
    decided = archive.get(number).gold("subjects")
    return aleph_fields(decided, _rules(project)).splitlines() if decided else []


@router.post(
    "/reviewed", openapi_extra=file_body("id,dc.title\n1,Linnut\n"), **file_response("bin")
)
def write_back(project: ProjectParameter, archive: ArchiveParameter, upload: Uploaded) -> Response:
    """Send a MARC or DSpace file, and get it back with people's decisions in its records."""

    def decided(document: Document, number: int | None) -> Document:
        own = (number and archive.get(number).gold("subjects")) or Document("")
        return replace(document, subjects=own.subjects, rejected_subjects=own.rejected_subjects)

    with upload.saved() as path:
        documents, _ = read_documents(path)
        if not (name := next(filter(None, map(catalogue_format, documents)), None)):
            raise problem(path, "it has no catalogue records", "Send MARC, or DSpace's CSV.")
        reviewed = map(decided, documents, archive.numbers_of(documents))
        write(reviewed, output := path.with_name("reviewed"), name, _rules(project))
        return download(output.read_bytes(), f"reviewed{path.suffix}", "bin")


def _rules(project: Project) -> Cataloguing:
    return cataloguing(project.indexer if project.settings.subjects else None, project.settings)
