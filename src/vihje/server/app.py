"""The application: all routes, with their projects and shared state."""

import asyncio
import threading
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version

from fastapi import Depends, FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from vihje.config import DEFAULT, Settings
from vihje.cores import cores
from vihje.errors import VihjeError
from vihje.server import (
    annif,
    api,
    catalogue,
    digest,
    files,
    lookup,
    monitoring,
    openapi,
    pages,
    problems,
    reconciliation,
    review,
    search,
)
from vihje.server.access import Access, authorised
from vihje.server.batching import Queues
from vihje.server.bodies import Json
from vihje.server.middleware import Middleware
from vihje.server.projects import Project, finto_projects
from vihje.server.reloading import Reloaders
from vihje.server.storage import Storage

ARCHIVE = "vihje-archive.sqlite"
HANDLED = HTTPException, VihjeError, RequestValidationError, ValidationError, ClientDisconnect


def make_app(settings: Mapping[str, Settings], access: Access) -> FastAPI:
    """An application for named projects. It is ready once `prepare` has returned."""
    reloaders, queues = Reloaders(), Queues(settings[DEFAULT].jobs or cores())
    served = {**settings, **finto_projects(settings)}
    projects = {name: Project(name, one, reloaders, queues) for name, one in served.items()}

    @asynccontextmanager
    async def watching(_: FastAPI) -> AsyncIterator[None]:
        watches = [asyncio.create_task(one.watch()) for one in reloaders.values()]
        yield
        for watch in watches:
            watch.cancel()

    app = FastAPI(
        title="Vihje",
        version=version("vihje"),
        description=openapi.DESCRIPTION,
        servers=[{"url": "."}],  # so that the console works under a proxy's path prefix
        docs_url=None,  # FastAPI's own pages load their scripts from another host
        redoc_url=None,
        default_response_class=Json,
        responses={"4XX": openapi.PROBLEM, 503: openapi.PROBLEM},
        exception_handlers=dict.fromkeys(HANDLED, problems.handle),
        lifespan=watching,
    )
    app.state.projects, app.state.configured = projects, [*settings]
    app.state.access, app.state.ready = access, threading.Event()
    app.state.storage = Storage(settings[DEFAULT].archive or ARCHIVE)
    app.state.metrics = monitoring.Metrics(reloaders, queues)
    app.add_middleware(Middleware, access=access, metrics=app.state.metrics)
    for part in api, files, lookup, annif, reconciliation, monitoring, pages:
        app.include_router(part.router)
    for part in review, catalogue, search, digest:
        app.include_router(part.router, prefix="/api/archive", dependencies=[Depends(authorised)])
    for path in "/static", pages.VERSIONED:
        app.mount(path, pages.static_files())
    app.openapi = partial(openapi.complete, app)  # type: ignore[method-assign]
    return app


def prepare(app: FastAPI) -> None:
    for project in app.state.projects.values():
        project.prepare()
    for name in app.state.configured:
        app.state.storage.prepare(app.state.projects[name])
    app.state.ready.set()
