"""The web app's files, and a page of documentation made from the OpenAPI description."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, HTMLResponse

router = APIRouter(include_in_schema=False)
HERE = Path(__file__).parent
STATIC = HERE / "static"

# Windows takes these from its registry, where they may be wrong or missing.
for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".woff2": "font/woff2"}.items():
    mimetypes.add_type(kind, suffix)


@router.api_route("/", methods=["GET", "HEAD"])
async def index() -> FileResponse:
    return FileResponse(STATIC / "index.html")


@router.get("/docs.css")
async def docs_style() -> FileResponse:
    return FileResponse(HERE / "docs.css")


@router.get("/docs")
def docs(request: Request) -> HTMLResponse:
    from jinja2 import Environment, FileSystemLoader

    spec = request.app.openapi()
    sections: dict[str, list[dict[str, Any]]] = {}
    for path, methods in spec["paths"].items():
        for method, operation in methods.items():
            section = sections.setdefault(operation.get("tags", ["Other"])[0], [])
            section.append(operation | {"path": path, "method": method.upper()})
    templates = Environment(loader=FileSystemLoader(HERE), autoescape=True, trim_blocks=True)
    return HTMLResponse(templates.get_template("docs.html").render(spec=spec, sections=sections))
