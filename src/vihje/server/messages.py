"""Bodies in and out: JSON, forms, and errors as RFC 9457 problems."""

import json
from collections.abc import Callable, Iterable, Mapping
from http import HTTPStatus
from math import isfinite
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from fastapi import HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError

from vihje.errors import VihjeError

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
FORM, PROBLEM = "application/x-www-form-urlencoded", "application/problem+json"
SMALL = 50_000  # bytes that are parsed sooner than a thread wakes
MOST_FIELDS = 1000


class Json(JSONResponse):
    def render(self, content: Any) -> bytes:
        # Half of a character pair, which metadata may bring, has no UTF-8: it stays an escape.
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=str)
        return text.encode(errors="backslashreplace")


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Json:
    title = HTTPStatus(status).phrase
    return Json({"title": title, "status": status, "detail": detail}, status, headers, PROBLEM)


async def parsed(request: Request, parse: Callable[[bytes], T]) -> T:
    body = await request.body()
    return parse(body) if len(body) < SMALL else await run_in_threadpool(parse, body)


def from_json(data: bytes | str) -> Any:
    """NaN, which pandas writes for a missing value, is null."""
    try:
        return json.loads(data, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        raise VihjeError(f"This is not JSON in UTF-8: {error}.") from error


async def form_of(request: Request) -> dict[str, str]:
    if not request.headers.get("content-type", FORM).lower().startswith(FORM):
        raise HTTPException(415, f"Send the fields as {FORM}.")
    return await parsed(request, _from_form)


def _from_form(data: bytes) -> dict[str, str]:
    try:
        return dict(parse_qsl(data.decode(), True, errors="strict", max_num_fields=MOST_FIELDS))
    except ValueError as error:
        raise VihjeError(f"This is not a URL-encoded form in UTF-8: {error}.") from error


def checked(shape: type[Shape], values: object) -> Shape:
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        raise VihjeError(faults(error.errors())) from error


def faults(errors: Iterable[Mapping[str, Any]]) -> str:
    """The first of pydantic's errors, as a line."""
    first = next(iter(errors))
    return f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}."


def body(media_type: str, schema: Mapping[str, Any]) -> dict[str, Any]:
    """OpenAPI for a route that reads its own body."""
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


def _finite(number: str) -> float | None:
    return value if isfinite(value := float(number)) else None
