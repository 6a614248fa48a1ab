"""What every request passes: the access rules, the limits on bodies, safe headers and metrics."""

import logging
import time
import traceback
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vihje.server.access import Access
from vihje.server.lanes import busy
from vihje.server.messages import refusal
from vihje.server.monitoring import Metrics

log = logging.getLogger(__name__)
LARGEST_BODY = 20_000_000  # bytes
HELD = 200_000_000  # bytes, in the bodies of all unanswered requests
MOST_OPEN = 2000  # unanswered requests, besides those that only ask how the server is
MONITORING = ("/health", "/ready", "/metrics")
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'"
SAFE = {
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
class Gate:
    """ASGI middleware."""

    app: ASGIApp
    access: Access
    metrics: Metrics
    held: int = 0
    unanswered: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        start, headers, added = time.perf_counter(), Headers(scope=scope), dict(SAFE)
        size = status = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += (more := len(message.get("body", b"")))
            self.held += more
            _check_size(size)
            if self.held > HELD and size > LARGEST_BODY // 100:  # the small ones go on
                raise busy()
            return message

        async def noted(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                own = ((name.encode(), value.encode("latin-1")) for name, value in added.items())
                message["headers"] = [*message["headers"], *own]
            await send(message)

        self.unanswered += 1
        try:
            app = self.app
            if origin := self.access.check(scope["method"], scope["path"], headers):
                added["access-control-allow-origin"] = origin
                app = Response(None, 204, PREFLIGHT) if scope["method"] == "OPTIONS" else app
            _check_size(int(headers.get("content-length", 0)))
            if self.unanswered > MOST_OPEN and scope["path"] not in MONITORING:
                raise busy()
            await app(scope, counted, noted)
        except HTTPException as error:
            await refusal(error.status_code, error.detail)(scope, receive, noted)
        except Exception as error:  # noqa: BLE001 (uvicorn would log the message, which may quote)
            stack = "".join(traceback.format_tb(error.__traceback__))
            log.error("A request failed with %s at:\n%s", type(error).__name__, stack)
            if not status:
                await refusal(500, "The server's log tells where.")(scope, receive, noted)
        finally:
            self.held -= size
            self.unanswered -= 1
            route = getattr(scope.get("route"), "path", "other")
            self.metrics.answered(route, status, time.perf_counter() - start)


def _check_size(size: int) -> None:
    if size > LARGEST_BODY:
        cause = f"The body is larger than {LARGEST_BODY // 1_000_000} MB"
        raise HTTPException(413, f"{cause}. Send it in parts, or use `vihje analyze`.")
