"""Errors as RFC 9457 problem details, each with a code that the web app can translate."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException

from vihje.archive import MissingError, UnavailableError
from vihje.errors import VihjeError
from vihje.server.bodies import Json

MEDIA_TYPE = "application/problem+json"


class Problem(BaseModel):
    title: str
    status: int
    detail: str = Field(description="The cause and the remedy, in English.")
    code: str = Field(description="The kind of cause, such as `empty`, or else the status.")


@dataclass(frozen=True)
class Notice:
    """A warning about a request that succeeded."""

    code: str
    detail: str


NOT_ERASED = Notice("not-erased", "The archive's next write erases the document's last bytes.")


class CodedError(HTTPException):
    """An error whose cause has a code of its own."""

    def __init__(self, status: int, detail: str, code: str | None) -> None:
        super().__init__(status, detail)
        self.code = code


def response(
    status: int, detail: str, headers: Mapping[str, str] | None = None, code: str | None = None
) -> Json:
    title = HTTPStatus(status).phrase
    problem = Problem(title=title, status=status, detail=detail, code=code or str(status))
    return Json(vars(problem), status, headers, MEDIA_TYPE)


async def handle(_: Request, error: Exception) -> Json:
    code = getattr(error, "code", None)
    if isinstance(error, HTTPException):
        return response(error.status_code, error.detail, error.headers, code)
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        return response(400, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}.")
    if isinstance(error, UnavailableError):
        return response(503, f"The archive cannot be used: {error.__cause__}.", code="archive")
    return response(404 if isinstance(error, MissingError) else 400, str(error), code=code)


@contextmanager
def as_status(status: int) -> Iterator[None]:
    """Outside this block a `VihjeError` is a fault in the request, and gives 400."""
    try:
        yield
    except VihjeError as error:
        raise CodedError(status, str(error), error.code) from error


def busy() -> HTTPException:
    return HTTPException(429, "Too much work is waiting. Ask again shortly.", {"Retry-After": "1"})
