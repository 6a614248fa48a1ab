"""The bodies of requests and responses: JSON, forms, and their descriptions for OpenAPI."""

import json
from collections.abc import Callable, Mapping
from math import isfinite
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import GetPydanticSchema, TypeAdapter

from vihje.document import Document
from vihje.errors import VihjeError

T = TypeVar("T")
FORM = "application/x-www-form-urlencoded"
MAX_INLINE_BODY = 50_000  # bytes; a smaller body is parsed faster than a thread starts
MAX_FIELDS = 1000
MAX_BODY = 20_000_000  # bytes
MAX_DOCUMENTS = 1000
# A record is described as a `Document`, but stays a dict, since unknown keys are its metadata.
_described = GetPydanticSchema(None, lambda _, handler: handler(TypeAdapter(Document).core_schema))
Record = Annotated[dict[str, Any], _described]


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # A lone surrogate, which metadata may bring, has no UTF-8 form and so stays an escape.
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=str)
        return text.encode(errors="backslashreplace")


async def parse_body(request: Request, parse: Callable[[bytes], T]) -> T:
    data = await request.body()
    return parse(data) if len(data) < MAX_INLINE_BODY else await run_in_threadpool(parse, data)


def from_json(data: bytes | str) -> Any:
    """NaN, which pandas writes for a missing value, becomes null."""
    try:
        return json.loads(data, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        raise VihjeError(f"This is not JSON in UTF-8: {error}.") from error


async def form_of(request: Request) -> dict[str, str]:
    if not request.headers.get("content-type", FORM).lower().startswith(FORM):
        raise HTTPException(415, f"Send the fields as {FORM}.")
    return await parse_body(request, _from_form)


async def json_only(request: Request) -> None:
    """Require JSON: curl labels a body as a form by default, and FastAPI would not parse it."""
    if request.method == "POST" and "json" not in request.headers.get("content-type", "").lower():
        raise HTTPException(415, "Send the body with the header Content-Type: application/json.")


def check_count(documents: int) -> None:
    if documents > MAX_DOCUMENTS:
        remedy = "Send them in parts, or use `vihje analyze`."
        raise HTTPException(413, f"There are more than {MAX_DOCUMENTS:,} documents. {remedy}")


def body(
    example: object, schema: Mapping[str, Any] | None = None, media_type: str = "application/json"
) -> dict[str, Any]:
    """A route's `openapi_extra`. Only a route that reads its own body needs to give the schema."""
    content = {"example": example} | ({"schema": schema} if schema else {})
    return {"requestBody": {"required": True, "content": {media_type: content}}}


def _from_form(data: bytes) -> dict[str, str]:
    """A `%` that begins no valid escape is no error, since Finto AI's page escapes nothing."""
    try:
        return dict(parse_qsl(data.decode(), keep_blank_values=True, max_num_fields=MAX_FIELDS))
    except ValueError as error:
        raise VihjeError(f"This is not a URL-encoded form in UTF-8: {error}.") from error


def _finite(number: str) -> float | None:
    return value if isfinite(value := float(number)) else None
