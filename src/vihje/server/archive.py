"""The archive's routes: documents, decisions, search, and an organisation's coverage."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, HTTPException, Request, Response
from fastapi import Query as Parameter
from pydantic import BaseModel, Field

from vihje.archive import Archive, Place, Query
from vihje.archive.coverage import Coverage, Covered
from vihje.archive.database import MissingError, UnavailableError
from vihje.archive.search import Results
from vihje.archive.story import Source, Story
from vihje.document import Document
from vihje.formats import write

MAX_HITS, MAX_EXPORTED, MAX_FILTERS = 100, 10_000, 20
MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/x-ndjson",
}
FILE: dict[int | str, dict[str, object]] = {
    200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}
}
Learn = Callable[[str | None, Document], None]
Tone = Literal["negative", "neutral", "positive"]
Short = Annotated[str, Field(max_length=2000)]
Several = Annotated[list[str], Field(max_length=MAX_FILTERS)]
Start = Annotated[str | None, Parameter(alias="from", description="2026, 2026-05 or 2026-05-04")]
End = Annotated[str | None, Parameter(alias="to", description="The last year, month or day")]


class Decided(BaseModel):
    subjects: dict[str, Literal["accept", "reject"]]
    links: list[int] = Field(description="Places in the document's organisations.")
    sentiments: list[int]


class Stored(BaseModel):
    number: int
    date: str
    arrived: str
    sources: list[Source]
    document: dict[str, object] = Field(description="The record, with the decisions applied.")
    decisions: Decided
    outcome: Literal["new", "copy", "again"] | None = Field(None, description="Of adding it.")


class OnSubject(BaseModel):
    uri: Short = Field(min_length=1)
    label: Short | None = None
    verdict: Literal["accept", "reject", "add", "undo"]


class OnOrganisation(BaseModel):
    start: int | None = Field(None, description="Where one of its mentions starts.")
    of: Short | None = Field(None, description="Its name now, if it has no mention of its own.")
    undo: bool = False

    def place(self, decision: str) -> Place:
        if (self.start is None and not self.of) or not (
            self.undo or decision in self.model_fields_set
        ):
            raise HTTPException(422, f"Give 'start' or 'of', and '{decision}' or 'undo'.")
        return Place(self.start, self.of)


class OnLink(OnOrganisation):
    code: Short | None = Field(None, description="Null if it is in no register.")
    name: Short | None = None


class OnSentiment(OnOrganisation):
    label: Tone | None = None


class Filters(BaseModel, extra="forbid"):  # or a misspelt filter would find everything
    q: Short = Field("", description='Words, "a phrase", -without')
    topic: Several = []
    subject: Several = []
    organisation: Several = []
    sentiment: Several = []
    start: Start = None
    end: End = None

    def query(self) -> Query:
        facets = self.topic, self.subject, self.organisation, self.sentiment
        return Query(self.q, *facets, self.start, self.end)


class Page(Filters):
    offset: int = Field(0, ge=0)
    limit: int = Field(20, ge=0, le=MAX_HITS)


class Export(Filters):
    format: Literal["csv", "xlsx", "jsonl"] = "csv"


def router(path: str | Path, learn: Learn) -> APIRouter:
    """`learn` gets a project's name and a document, whenever its subjects' decisions change."""
    routes = APIRouter(prefix="/api/archive", tags=["Archive"], dependencies=[Depends(_json_only)])
    opened = cache(lambda: Archive(path, create=True))
    in_order = threading.Lock()  # so that the model too ends up with the latest decision
    if Path(path).exists():
        opened()

    @contextmanager
    def using(to_add: bool = False) -> Iterator[Archive]:
        try:
            if to_add and not Path(path).exists():
                opened.cache_clear()
            if to_add or Path(path).exists():
                yield opened()
            else:  # until something is added, the server leaves no file behind
                with TemporaryDirectory() as folder:
                    yield Archive(Path(folder, "empty"), create=True)
        except MissingError as error:
            raise HTTPException(404, str(error)) from error
        except UnavailableError as error:
            raise HTTPException(503, f"The archive cannot be used: {error.__cause__}.") from error

    @routes.get("/search")
    def search(page: Annotated[Page, Parameter()]) -> Results:
        """Documents with the words in any inflection, newest first, and their facets."""
        with using() as archive:
            return archive.search(page.query(), page.offset, page.limit)

    @routes.get("/export", response_class=Response, responses=FILE)
    def export(asked: Annotated[Export, Parameter()]) -> Response:
        """All that a search finds, as a file."""
        with using() as archive:
            if len(numbers := archive.find(asked.query())) > MAX_EXPORTED:
                remedy = "Narrow the search, or use `vihje search ARCHIVE -o FILE`."
                raise HTTPException(422, f"There are over {MAX_EXPORTED:,} documents. {remedy}")
            documents = (one.exported() for one in archive.stories(numbers))
            return _file(documents, "search", asked.format)

    @routes.post("/documents")
    def add_document(
        record: Annotated[dict[str, object], Body()], only_known: bool = False
    ) -> Stored | None:
        """Store an analysed record. A story that is known gains a source, not a duplicate.

        With `only_known`, a document that was never added is not stored, and the reply is null.
        """
        document = Document.from_record(record)
        with using(to_add=not only_known) as archive:
            if only_known and not archive.number_of(document):
                return None
            ((number, outcome),) = archive.add([document])
            return _stored(archive.story(number)).model_copy(update={"outcome": outcome})

    @routes.get("/documents/{number}")
    def get_document(number: int) -> Stored:
        with using() as archive:
            return _stored(archive.story(number))

    @routes.delete("/documents/{number}", status_code=204)
    def delete_document(number: int, project: str | None = None) -> None:
        """Remove every trace of it, and what the project learnt from it."""
        with using() as archive:
            story = archive.story(number)
            if story.decisions.subjects:
                learn(project, _unjudged(story))
            archive.delete(number)

    @routes.post("/documents/{number}/subjects")
    def decide_subject(number: int, on: OnSubject, project: str | None = None) -> Stored:
        """A project that allows learning learns from it at once."""
        accepted = None if on.verdict == "undo" else on.verdict != "reject"
        with using() as archive, in_order:
            story = archive.decide_subject(number, on.uri, accepted, on.label)
            learn(project, story.gold("subjects") or _unjudged(story))
        return _stored(story)

    @routes.post("/documents/{number}/link")
    def decide_link(number: int, on: OnLink) -> Stored:
        with using() as archive:
            if on.undo:
                return _stored(archive.undo_link(number, on.place("code")))
            return _stored(archive.decide_link(number, on.place("code"), on.code, on.name or ""))

    @routes.post("/documents/{number}/sentiment")
    def decide_sentiment(number: int, on: OnSentiment) -> Stored:
        with using() as archive:
            label = None if on.undo else on.label
            return _stored(archive.decide_sentiment(number, on.place("label"), label))

    @routes.get("/decisions", response_class=Response, responses=FILE)
    def export_decisions(
        layer: Literal["subjects", "organisations", "sentiment"] = "subjects",
    ) -> Response:
        """People's decisions, as training data."""
        with using() as archive:
            return _file(archive.decided(layer), f"{layer}-decisions", "jsonl")

    @routes.get("/organisations")
    def find_organisations(
        q: Short = "", limit: Annotated[int, Parameter(ge=1, le=MAX_HITS)] = 10
    ) -> list[Covered]:
        """By code, or by the start of a word of the name. The most covered come first."""
        with using() as archive:
            return archive.organisations(q, limit)

    @routes.get("/organisation")
    def get_coverage(value: Short, start: Start = None, end: End = None) -> Coverage:
        """Its coverage over time, its latest bad news, and who is mentioned with it."""
        with using() as archive:
            return archive.coverage(value, start, end)

    return routes


async def _json_only(request: Request) -> None:
    """curl calls a body a form unless it is told otherwise, and FastAPI then leaves it unparsed."""
    if request.method == "POST" and "json" not in request.headers.get("content-type", "").lower():
        raise HTTPException(415, "Send the body with the header Content-Type: application/json.")


def _stored(story: Story) -> Stored:
    rulings = [ruling for _, ruling in story.decisions.paired(story.analysed)]
    verdicts = story.decisions.subjects.items()
    return Stored(
        number=story.number,
        date=story.date,
        arrived=story.arrived,
        sources=[*story.sources],
        document=story.document.to_record(),
        decisions=Decided(
            subjects={uri: "accept" if one.accepted else "reject" for uri, one in verdicts},
            links=[at for at, ruling in enumerate(rulings) if ruling.link],
            sentiments=[at for at, ruling in enumerate(rulings) if ruling.sentiment],
        ),
        outcome=None,
    )


def _unjudged(story: Story) -> Document:
    return replace(story.analysed, subjects=[], rejected_subjects=[])


def _file(documents: Iterable[Document], name: str, suffix: str) -> Response:
    with TemporaryDirectory() as folder:
        write(documents, path := Path(folder, f"vihje-{name}.{suffix}"))
        headers = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(path.read_bytes(), headers=headers, media_type=MEDIA_TYPES[suffix])
