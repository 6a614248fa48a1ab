"""What is applied to every request: access rules, size limits, security headers and metrics."""

import logging
import time
import traceback
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vihje.server import problems
from vihje.server.access import Access
from vihje.server.bodies import MAX_BODY
from vihje.server.monitoring import Metrics
from vihje.server.pages import VERSIONED

log = logging.getLogger(__name__)
MAX_BUFFERED = 200_000_000  # bytes, in the bodies of all unanswered requests
MAX_OPEN = 2000  # unanswered requests, not counting those to MONITORING
MONITORING = ("/health", "/ready", "/metrics")
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'"
SECURITY_HEADERS = {
    "content-security-policy": f"{POLICY}; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache, private",
    "vary": "Origin",
}
PREFLIGHT = {
    "access-control-allow-methods": "GET, POST",
    "access-control-allow-headers": "Content-Type, X-Requested-With",
}


@dataclass
class Middleware:
    app: ASGIApp
    access: Access
    metrics: Metrics
    buffered: int = 0
    unanswered: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        start, headers, added = time.perf_counter(), Headers(scope=scope), dict(SECURITY_HEADERS)
        size = status = 0
        if scope["path"].startswith(VERSIONED):
            added["cache-control"] = "max-age=31536000, immutable"

        async def receive_limited() -> Message:
            nonlocal size
            message = await receive()
            size += (more := len(message.get("body", b"")))
            self.buffered += more
            _check_size(size)
            if self.buffered > MAX_BUFFERED and size > MAX_BODY // 100:  # spare small requests
                raise problems.busy()
            return message

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                raw = ((name.encode(), value.encode("latin-1")) for name, value in added.items())
                message["headers"] = [*message["headers"], *raw]
            await send(message)

        self.unanswered += 1
        try:
            app = self.app
            if origin := self.access.check(scope["method"], scope["path"], headers):
                added["access-control-allow-origin"] = origin
                app = Response(None, 204, PREFLIGHT) if scope["method"] == "OPTIONS" else app
            _check_size(int(headers.get("content-length", 0)))
            if self.unanswered > MAX_OPEN and scope["path"] not in MONITORING:
                raise problems.busy()
            await app(scope, receive_limited, send_with_headers)
        except HTTPException as error:
            refusal = problems.response(error.status_code, error.detail, error.headers)
            await refusal(scope, receive, send_with_headers)
        except Exception as error:  # noqa: BLE001 (uvicorn's log might quote a user's text)
            stack = "".join(traceback.format_tb(error.__traceback__))
            log.error("A request failed with %s at:\n%s", type(error).__name__, stack)
            if not status:
                failure = problems.response(500, "The request failed. See the server's log.")
                await failure(scope, receive, send_with_headers)
        finally:
            self.buffered -= size
            self.unanswered -= 1
            route = getattr(scope.get("route"), "path", "other")
            self.metrics.observe(route, status, time.perf_counter() - start)


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        cause = f"The body is larger than {MAX_BODY // 1_000_000} MB"
        raise HTTPException(413, f"{cause}. Send it in parts, or use `vihje analyze`.")
