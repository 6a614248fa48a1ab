"""The routes, put together."""

import asyncio
import threading
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from vihje.config import DEFAULT, Settings
from vihje.cores import cores
from vihje.errors import VihjeError
from vihje.server import annif, api, archive, lookup, monitoring, pages, reconciliation
from vihje.server.access import Access, authorised
from vihje.server.gate import Gate
from vihje.server.lanes import Lanes
from vihje.server.messages import PROBLEM, Json, faults, refusal
from vihje.server.models import Models
from vihje.server.projects import Project, teach

ARCHIVE = "vihje-archive.sqlite"
ABOUT = """What Finnish and Estonian documents are about, and who is in them.
An error is `application/problem+json`, whose `detail` names the cause and the remedy."""
FIELDS = {"title": {"type": "string"}, "status": {"type": "integer"}, "detail": {"type": "string"}}
SCHEMA = {"type": "object", "properties": FIELDS, "required": [*FIELDS]}
REFUSAL: dict[str, Any] = {"description": "A problem", "content": {PROBLEM: {"schema": SCHEMA}}}


def make_app(settings: Mapping[str, Settings], access: Access) -> FastAPI:
    """An application for named projects. It is ready once `prepare` has returned."""
    models, lanes = Models(), Lanes(settings[DEFAULT].jobs or cores())
    projects = {name: Project(name, own, models, lanes) for name, own in settings.items()}

    @asynccontextmanager
    async def watching(_: FastAPI) -> AsyncIterator[None]:
        watch = asyncio.create_task(models.watch())
        yield
        watch.cancel()

    app = FastAPI(
        title="Vihje",
        version=version("vihje"),
        description=ABOUT,
        docs_url=None,  # FastAPI's own pages load their scripts from another host
        redoc_url=None,
        default_response_class=Json,
        responses={"4XX": REFUSAL, 503: REFUSAL},
        exception_handlers=dict.fromkeys(
            [HTTPException, VihjeError, RequestValidationError, ClientDisconnect], _refuse
        ),
        lifespan=watching,
    )
    app.state.projects, app.state.access, app.state.ready = projects, access, threading.Event()
    app.state.metrics = monitoring.Metrics(models, lanes)
    app.add_middleware(Gate, access=access, metrics=app.state.metrics)
    for part in api, annif, lookup, reconciliation, monitoring, pages:
        app.include_router(part.router)
    stories = archive.router(settings[DEFAULT].archive or ARCHIVE, partial(teach, projects))
    app.include_router(stories, dependencies=[Depends(authorised)])
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    return app


def prepare(app: FastAPI) -> None:
    for project in app.state.projects.values():
        project.prepare()
    app.state.ready.set()


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return refusal(400, faults(error.errors()))
    return refusal(400, str(error))
