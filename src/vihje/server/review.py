"""The archive's documents, and people's decisions on them."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Request, Response
from pydantic import BaseModel, Field

from vihje.archive import Place, Source, Stored
from vihje.document import EVENT_KINDS, Document, Organisation
from vihje.formats.writing import jsonl
from vihje.server.api import EXAMPLE
from vihje.server.bodies import Json, Record, body, check_count, json_only
from vihje.server.files import download, file_response
from vihje.server.problems import NOT_ERASED, Notice
from vihje.server.projects import ProjectParameter
from vihje.server.search import ShortText
from vihje.server.storage import ArchiveParameter

router = APIRouter(tags=["Review"], dependencies=[Depends(json_only)])
KINDS = "link", "sentiment", "events", "removed"  # of correction, as `Correction` names them


class DecisionSummary(BaseModel):
    subjects: dict[str, Literal["accept", "reject"]]
    links: list[int] = Field(description="Indexes of the document's organisations.")
    sentiments: list[int]


class ReviewedOrganisation(BaseModel):
    organisation: Organisation
    decided: list[str] = Field(description=f"Any of: {', '.join(KINDS)}.")


class ReviewStatus(BaseModel):
    number: int
    reviewed: bool


class ArchivedDocument(ReviewStatus):
    date: str | None
    arrived: str
    sources: list[Source]
    document: Record = Field(description="With the decisions applied.")
    decisions: DecisionSummary
    organisations: list[ReviewedOrganisation] = Field(
        description="With the removed ones, in a fixed order."
    )
    outcome: Literal["new", "copy", "again"] | None = Field(description="Of adding it.")
    warnings: Sequence[Notice]


class SubjectDecision(BaseModel):
    uri: ShortText = Field(min_length=1)
    label: ShortText | None = None
    verdict: Literal["accept", "reject", "add", "undo"]


class OrganisationDecision(BaseModel):
    index: int | None = Field(None, description="Its index in the response's `organisations`.")
    start: int | None = Field(None, description="Where one of its mentions starts.")
    of: ShortText | None = Field(None, description="Its present name.")
    undo: bool = False

    def place(self, field: str | None = None) -> Place:
        place = Place(self.start, self.of or None, self.index)
        if place == Place():
            raise HTTPException(422, "Say which organisation, with 'index', 'start' or 'of'.")
        if field and not self.undo and field not in self.model_fields_set:
            raise HTTPException(422, f"Give '{field}' or 'undo'.")
        return place


class LinkDecision(OrganisationDecision):
    code: ShortText | None = Field(None, description="Null if it is in no register.")
    name: ShortText | None = None


class SentimentDecision(OrganisationDecision):
    label: Literal["negative", "neutral", "positive"] | None = None


class EventsDecision(OrganisationDecision):
    kinds: list[Annotated[str, Field(json_schema_extra={"enum": [*EVENT_KINDS]})]] | None = None


class Marks(BaseModel):
    numbers: list[int] = Field(max_length=1000)
    mark: Literal["seen", "reviewed"]
    on: bool = True


@router.post(
    "/documents", openapi_extra=body(EXAMPLE | {"organisations": [{"name": "Korvike AS"}]})
)
def add_document(
    request: Request,
    project: ProjectParameter,
    record: Annotated[Record, Body()],
    only_known: bool = False,
) -> ArchivedDocument | None:
    """Store an analysed record. A text that is known gains a source, not a duplicate.

    With `only_known`, a text that was never added is not stored, and the response is null.
    """
    document = Document.from_record(record)
    archive = request.app.state.storage.of(project.name, create=not only_known)
    if only_known and archive.numbers_of([document]) == [None]:
        return None
    ((number, outcome),) = archive.add([document])
    return _response(archive.get(number), outcome)


@router.post("/lookup", openapi_extra=body([EXAMPLE]))
def look_up(archive: ArchiveParameter, records: list[Record]) -> list[ReviewStatus | None]:
    """Whether each record's title and text are in the archive, and have been reviewed."""
    check_count(len(records))
    numbers = archive.numbers_of(map(Document.from_record, records))
    reviewed = {one.number for one in archive.get_many([*filter(None, numbers)]) if one.is_reviewed}
    return [ReviewStatus(number=n, reviewed=n in reviewed) if n else None for n in numbers]


@router.get("/documents/{number}")
def get_document(archive: ArchiveParameter, number: int) -> ArchivedDocument:
    """A document, with the project's findings and decisions."""
    return _response(archive.get(number))


@router.post(
    "/documents/{number}/subjects",
    openapi_extra=body({"uri": "http://example.org/birds", "label": "linnut", "verdict": "add"}),
)
def decide_subject(
    project: ProjectParameter, archive: ArchiveParameter, number: int, on: SubjectDecision
) -> ArchivedDocument:
    """Accept or reject a subject. A project that allows learning learns from it at once."""
    accepted = None if on.verdict == "undo" else on.verdict != "reject"
    stored = archive.decide_subject(number, on.uri, accepted, on.label)
    return _response(stored, warnings=project.learn_decisions(archive))


@router.post("/documents/{number}/link", openapi_extra=body({"index": 0, "code": "19900028"}))
def decide_link(archive: ArchiveParameter, number: int, on: LinkDecision) -> ArchivedDocument:
    """Say which registered organisation one is."""
    if on.undo:
        return _response(archive.undo_link(number, on.place()))
    return _response(archive.decide_link(number, on.place("code"), on.code, on.name or ""))


@router.post("/documents/{number}/sentiment", openapi_extra=body({"index": 0, "label": "negative"}))
def decide_sentiment(
    archive: ArchiveParameter, number: int, on: SentimentDecision
) -> ArchivedDocument:
    """Correct or confirm the sentiment toward an organisation."""
    label = None if on.undo else on.label
    return _response(archive.decide_sentiment(number, on.place("label"), label))


@router.post("/documents/{number}/events", openapi_extra=body({"index": 0, "kinds": ["losses"]}))
def decide_events(archive: ArchiveParameter, number: int, on: EventsDecision) -> ArchivedDocument:
    """Correct or confirm an organisation's events."""
    kinds = None if on.undo else on.kinds
    return _response(archive.decide_events(number, on.place("kinds"), kinds))


@router.post("/documents/{number}/removed", openapi_extra=body({"index": 0, "undo": True}))
def decide_removed(
    archive: ArchiveParameter, number: int, on: OrganisationDecision
) -> ArchivedDocument:
    """Say that something is not an organisation."""
    return _response(archive.decide_removed(number, on.place(), not on.undo))


@router.post("/marks", status_code=204, openapi_extra=body({"numbers": [1], "mark": "seen"}))
def mark(archive: ArchiveParameter, marks: Marks) -> None:
    """Mark documents as seen in the digest or as reviewed, or take the mark away."""
    archive.mark(marks.numbers, marks.mark, marks.on)


@router.get("/decisions", **file_response("jsonl"))
def export_decisions(
    archive: ArchiveParameter,
    layer: Literal["subjects", "organisations", "sentiment", "events"] = "subjects",
) -> Response:
    """People's decisions, as training data."""
    lines = map(jsonl, archive.decided(layer))
    return download(b"".join(lines), f"{layer}-decisions.jsonl", "jsonl")


@router.delete(
    "/documents/{number}",
    status_code=204,
    responses={202: {"model": list[Notice], "description": "Deleted, with something left to do"}},
)
def delete_document(request: Request, archive: ArchiveParameter, number: int) -> Response:
    """Remove a document from every project, and from what their models have learned."""
    warnings = [] if archive.delete(number) else [NOT_ERASED]
    for project in request.app.state.projects.values():
        warnings += project.learn_decisions(archive.of(project.name))
    return Json([*map(vars, set(warnings))], 202) if warnings else Response(status_code=204)


def _response(
    stored: Stored, outcome: Any = None, warnings: Sequence[Notice] = ()
) -> ArchivedDocument:
    kept = [correction for _, correction in stored.organisations if not correction.removed]
    verdicts = stored.decisions.subjects.items()
    return ArchivedDocument(
        number=stored.number,
        reviewed=stored.is_reviewed,
        date=stored.date,
        arrived=stored.arrived,
        sources=[*stored.sources],
        document=stored.document.to_record(),
        decisions=DecisionSummary(
            subjects={uri: "accept" if one.accepted else "reject" for uri, one in verdicts},
            links=[at for at, correction in enumerate(kept) if correction.link],
            sentiments=[at for at, correction in enumerate(kept) if correction.sentiment],
        ),
        organisations=[
            ReviewedOrganisation(
                organisation=one, decided=[k for k in KINDS if getattr(made, k) is not None]
            )
            for one, made in stored.organisations
        ],
        outcome=outcome,
        warnings=warnings,
    )
