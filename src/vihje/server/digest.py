"""The digest of `vihje digest`, for the watch list that a project keeps in the archive."""

from datetime import UTC, datetime, timedelta
from io import BytesIO
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field

from vihje.archive import Archive
from vihje.archive.digest import (
    WRITERS,
    Client,
    Digest,
    compile_digest,
    read_watch_list,
    render_html,
)
from vihje.server.files import Uploaded, download, file_body, file_response, reading
from vihje.server.problems import Notice
from vihje.server.projects import Project, ProjectParameter
from vihje.server.storage import ArchiveParameter

router = APIRouter(tags=["Digest"])
STATE = "watch list"
Moment = Annotated[datetime, Field(gt=datetime(1971, 1, 1), lt=datetime(3000, 1, 1))]
Since = Annotated[Moment | None, Query(description="Of arrival. The default is 24 hours ago.")]


class DigestView(BaseModel):
    watch_list: str | None = Field(description="The name of its file, if there is one.")
    html: str | None


@router.post("/watch-list", openapi_extra=file_body("name\nKorvike AS\n"))
def set_watch_list(request: Request, project: ProjectParameter, upload: Uploaded) -> list[Notice]:
    """Replace the project's watch list with a table of names or codes. Answers with warnings."""
    with upload.saved() as path, reading() as warnings:
        clients = read_watch_list(path)
    archive = request.app.state.storage.of(project.name, create=True)
    archive.set_state(STATE, {"name": upload.name, "clients": clients})
    return [Notice(one.code, upload.renamed(one.detail, path)) for one in warnings]


@router.get("/digest")
def get_digest(
    project: ProjectParameter, archive: ArchiveParameter, since: Since = None
) -> DigestView:
    """The news on the watched companies, as a piece of HTML."""
    if not (saved := archive.state(STATE)):
        return DigestView(watch_list=None, html=None)
    return DigestView(
        watch_list=saved["name"], html=render_html(_digest(project, archive, saved, since))
    )


@router.get("/digest/export", **file_response("html", "xlsx", "jsonl"))
def export_digest(
    project: ProjectParameter,
    archive: ArchiveParameter,
    since: Since = None,
    suffix: Annotated[Literal["html", "xlsx", "jsonl"], Query(alias="format")] = "html",
) -> Response:
    """The same digest as a file."""
    if not (saved := archive.state(STATE)):
        raise HTTPException(404, "The project has no watch list. Send one to /watch-list.")
    WRITERS[suffix](_digest(project, archive, saved, since), file := BytesIO())
    return download(file.getvalue(), f"digest.{suffix}", suffix)


def _digest(project: Project, archive: Archive, saved: Any, since: datetime | None) -> Digest:
    linker: Any = project.step("organisations") if project.settings.register else None
    clients = [Client(*row) for row in saved["clients"]]
    return compile_digest(archive, clients, since or datetime.now(UTC) - timedelta(1), linker)
