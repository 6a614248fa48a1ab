"""The files of the web app and of the API console."""

import mimetypes
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles

from vihje.archive.digest import STYLE
from vihje.cache import digest

router = APIRouter(include_in_schema=False)
STATIC = Path(__file__).with_name("static")
# Under a path that changes with their content, browsers may keep the app's files for good.
VERSIONED = f"/static-{digest(STATIC, STYLE)[:12]}"

# Windows takes these from its registry, where they may be wrong or missing.
for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}.items():
    mimetypes.add_type(kind, suffix)


def static_files() -> StaticFiles:
    """Ours, and Swagger UI's from the package that carries them."""
    return StaticFiles(directory=STATIC, packages=[("fastapi_offline", "static")])


@router.api_route("/", methods=["GET", "HEAD"])
async def index() -> HTMLResponse:
    page = (STATIC / "index.html").read_text("utf-8")
    return HTMLResponse(page.replace('"static/', f'"{VERSIONED[1:]}/'))


@router.get(f"{VERSIONED}/digest.css")
async def digest_style() -> FileResponse:
    return FileResponse(STYLE)


@router.get("/docs")
async def console() -> FileResponse:
    return FileResponse(STATIC / "console" / "index.html")
