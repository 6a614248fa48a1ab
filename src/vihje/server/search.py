"""Searching the archive, exporting what is found, and an organisation's coverage."""

from io import BytesIO
from typing import Annotated, Literal

from fastapi import APIRouter, Request, Response
from fastapi import Query as Parameter
from pydantic import BaseModel, Field

from vihje.archive import Query
from vihje.archive.coverage import Coverage, OrganisationCount
from vihje.archive.search import Results
from vihje.archive.sheet import write_sheet
from vihje.config import DEFAULT
from vihje.formats.writing import jsonl
from vihje.server.files import download, file_response
from vihje.server.lookup import MAX_HITS, Limit
from vihje.server.problems import CodedError
from vihje.server.projects import project_of
from vihje.server.storage import ArchiveParameter, archive_of

router = APIRouter(tags=["Search"])
MAX_EXPORTED, MAX_FILTERS = 10_000, 20
ShortText = Annotated[str, Field(max_length=2000)]
FilterValues = Annotated[list[str], Field(max_length=MAX_FILTERS)]
Start = Annotated[str | None, Parameter(alias="from", description="2026, 2026-05 or 2026-05-04")]
End = Annotated[str | None, Parameter(alias="to", description="The last year, month or day")]


class Filters(BaseModel, extra="forbid"):  # or a misspelt filter would find everything
    project: str = DEFAULT
    q: ShortText = Field("", description='Words, "a phrase", -without')
    topic: FilterValues = []
    subject: FilterValues = []
    organisation: FilterValues = []
    sentiment: FilterValues = []
    event: FilterValues = []
    date: FilterValues = []
    start: Start = None
    end: End = None
    review: Literal["reviewed", "unreviewed"] | None = None
    sort: Literal["newest", "relevance", "uncertain"] = "newest"

    def query(self) -> Query:
        same = self.model_dump(include={*Filters.model_fields} - {"project", "q", "review"})
        return Query(self.q, reviewed=self.review and self.review == "reviewed", **same)


class SearchPage(Filters):
    offset: int = Field(0, ge=0)
    limit: int = Field(20, ge=0, le=MAX_HITS)


class SearchExport(Filters):
    format: Literal["csv", "xlsx", "jsonl"] = "csv"


@router.get("/search")
def search(request: Request, page: Annotated[SearchPage, Parameter()]) -> Results:
    """Stories with the words in any inflection, and their facets."""
    archive = archive_of(request, project_of(request, page.project))
    return archive.search(page.query(), page.offset, page.limit)


@router.get("/export", **file_response("csv", "xlsx", "jsonl"))
def export(request: Request, asked: Annotated[SearchExport, Parameter()]) -> Response:
    """All that a search finds: a row for each story, or in JSONL a record for each document."""
    archive = archive_of(request, project_of(request, asked.project))
    if len(numbers := archive.find(asked.query())) > MAX_EXPORTED:
        remedy = "Narrow the search, or use `vihje search ARCHIVE -o FILE`."
        raise CodedError(422, f"There are over {MAX_EXPORTED:,} documents. {remedy}", "too-many")
    file = BytesIO()
    if asked.format == "jsonl":
        file.writelines(jsonl(one.exported()) for one in archive.get_many(numbers))
    else:
        write_sheet(archive.sheet(asked.query()), file, asked.format)
    return download(file.getvalue(), f"search.{asked.format}", asked.format)


@router.get("/organisations")
def find_organisations(
    archive: ArchiveParameter, q: ShortText = "", limit: Limit = 10
) -> list[OrganisationCount]:
    """By code, or by a word of the name or its beginning. The most covered come first."""
    return archive.organisations(q, limit)


@router.get("/organisation")
def get_coverage(
    archive: ArchiveParameter, value: ShortText, start: Start = None, end: End = None
) -> Coverage:
    """Its coverage over time, its events and latest bad news, and who is mentioned with it."""
    return archive.coverage(value, start, end)
