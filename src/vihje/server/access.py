"""Access control: the Host header, cross-origin requests, and the token."""

import socket
from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_address
from secrets import compare_digest
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer
from fastapi.security.utils import get_authorization_scheme_param
from starlette.datastructures import Headers

from vihje.errors import VihjeError

MIN_TOKEN = 16  # characters
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
GIVE_TOKEN = "Put a long random one in VIHJE_TOKEN, or in a file named by --token-file."
_bearer = HTTPBearer(auto_error=False, scheme_name="token")


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"  # the address to listen on
    token: str | None = None
    hosts: tuple[str, ...] = ()  # other host names of the server
    origins: tuple[str, ...] = ()  # other sites whose pages may ask for suggestions

    def __post_init__(self) -> None:
        if not self.token and not all(map(is_loopback, (self.host, *self._names))):
            exposed = next(name for name in (self.host, *self._names) if not is_loopback(name))
            raise VihjeError(f"To serve on '{exposed}', the archive needs a token. {GIVE_TOKEN}")
        if self.token and not (len(self.token) >= MIN_TOKEN and self.token.isascii()):
            raise VihjeError(f"A token has {MIN_TOKEN} ASCII characters or more. {GIVE_TOKEN}")
        for origin in self.origins:
            if origin != "*" and not (origin.startswith(("http://", "https://")) and _host(origin)):
                raise VihjeError(f"'{origin}' is not an origin. Write it as https://example.org.")

    def check(self, method: str, path: str, headers: Headers) -> str | None:
        """Refuse a request from another site, or return its origin if CORS allows that."""
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_own_host(_host(host)):
            remedy = "If it should be, start it with --allow-host and that name."
            raise HTTPException(403, f"This server is not called {host!r:.100}. {remedy}")
        if self._is_same_origin(host, origin, headers.get("sec-fetch-site")):
            return None
        if origin and self._allows_origin(path, origin):
            return origin
        if method not in SAFE_METHODS or path.startswith("/api/"):
            raise HTTPException(403, "Another site's page may not ask this. See --allow-origin.")
        return None

    def _is_own_host(self, name: str) -> bool:
        """Guards against DNS rebinding, which needs a host name and cannot use an IP address."""
        if is_loopback(name) or name in self._names:
            return True
        own = self.host.lower(), socket.gethostname().lower()
        return not is_loopback(self.host) and (_is_address(name) or name in own)

    def _is_same_origin(self, host: str, origin: str | None, site: str | None) -> bool:
        """True also outside browsers. Sec-Fetch-Site comes first, as a proxy may change Host."""
        if site:
            return site in ("same-origin", "none")
        return not origin or origin.partition("://")[2] == host or _host(origin) in self._names

    def _allows_origin(self, path: str, origin: str) -> bool:
        """OpenRefine runs on loopback. No other origin may use the archive or teach a model."""
        if path.startswith("/api/archive") or path.endswith("/learn"):
            return False
        named = {own.lower().rstrip("/") for own in self.origins}
        is_refine = path.startswith("/reconcile/") and is_loopback(_host(origin))
        return is_refine or not named.isdisjoint([origin, "*"])

    @cached_property
    def _names(self) -> list[str]:
        return [*map(_host, self.hosts)]


def refusal(request: Request) -> HTTPException | None:
    """Why the request may not see the archive, or None if it may."""
    token = request.app.state.access.token
    scheme, given = get_authorization_scheme_param(request.headers.get("authorization"))
    is_given = scheme.lower() == "bearer" and compare_digest(given.encode(), (token or "").encode())
    if token and not is_given:
        message = "This needs the token. Send it in the header 'Authorization: Bearer TOKEN'."
        return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
    if not token and any(name in request.headers for name in PROXY_HEADERS):
        return HTTPException(403, f"Behind a proxy, the server needs a token. {GIVE_TOKEN}")
    return None


async def authorised(request: Request, _: Annotated[object, Depends(_bearer)]) -> None:
    """The dependency that guards the archive and all writes, and marks them secured in OpenAPI."""
    if refused := refusal(request):
        raise refused


def is_loopback(name: str) -> bool:
    return name.lower() == "localhost" or (_is_address(name) and ip_address(name).is_loopback)


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _host(address: str) -> str:
    """The host of `example.org:5000` or `http://[::1]`, or nothing if it has none."""
    try:
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""
