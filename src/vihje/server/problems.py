"""Errors as RFC 9457 problem details, each with a code that the web app can translate."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException

from vihje.errors import VihjeError
from vihje.server.bodies import Json

MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    title: str
    status: int
    detail: str = Field(description="The cause and the remedy, in English.")
    code: str = Field(description="The kind of cause, such as `empty`, or else the status.")


def response(
    status: int, detail: str, headers: Mapping[str, str] | None = None, code: str | None = None
) -> Json:
    title = HTTPStatus(status).phrase
    problem = Problem(title=title, status=status, detail=detail, code=code or str(status))
    return Json(vars(problem), status, headers, MEDIA_TYPE)


async def handle(_: Request, error: Exception) -> Json:
    if isinstance(error, HTTPException):
        code = getattr(error.__cause__, "code", None)
        return response(error.status_code, error.detail, error.headers, code)
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        return response(400, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}.")
    return response(400, str(error), code=getattr(error, "code", None))


@contextmanager
def as_status(status: int, kind: type[VihjeError] = VihjeError) -> Iterator[None]:
    """Outside this block a `VihjeError` is a fault in the request, and gives 400."""
    try:
        yield
    except kind as error:
        raise HTTPException(status, str(error)) from error


def busy() -> HTTPException:
    return HTTPException(429, "Too much work is waiting. Ask again shortly.", {"Retry-After": "1"})
