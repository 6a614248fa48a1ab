"""Who may ask what: host names, other sites' pages, and the token."""

import secrets
import socket
from dataclasses import dataclass
from functools import cached_property
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import Headers

from vihje.errors import VihjeError

SHORTEST_TOKEN = 16
READING = ("GET", "HEAD", "OPTIONS")
PROXIED = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
GIVE_TOKEN = "Put a long random one in VIHJE_TOKEN, or in a file named by --token-file."
_bearer = HTTPBearer(auto_error=False, scheme_name="token")


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"  # the address to listen on
    token: str | None = None
    hosts: tuple[str, ...] = ()  # other names that the server goes by
    origins: tuple[str, ...] = ()  # other sites whose pages may ask for suggestions

    def __post_init__(self) -> None:
        if not self.token and not all(map(is_loopback, (self.host, *self._names))):
            exposed = next(name for name in (self.host, *self._names) if not is_loopback(name))
            raise VihjeError(f"To serve on '{exposed}', the archive needs a token. {GIVE_TOKEN}")
        if self.token and not (len(self.token) >= SHORTEST_TOKEN and self.token.isascii()):
            raise VihjeError(f"A token has {SHORTEST_TOKEN} ASCII characters or more. {GIVE_TOKEN}")
        for origin in self.origins:
            if origin != "*" and not (origin.startswith(("http://", "https://")) and _name(origin)):
                raise VihjeError(f"'{origin}' is not an origin. Write it as https://example.org.")

    def check(self, method: str, path: str, headers: Headers) -> str | None:
        """Refuse a foreign request. Gives the origin that may read the answer, if it is another."""
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._goes_by(_name(host)):
            remedy = "If it should be, start it with --allow-host and that name."
            raise HTTPException(403, f"This server is not called {host!r:.100}. {remedy}")
        if self._is_own_page(host, origin, headers.get("sec-fetch-site")):
            return None
        if origin and self._shares(path, origin):
            return origin
        if method not in READING or path.startswith("/api/"):
            raise HTTPException(403, "Another site's page may not ask this. See --allow-origin.")
        return None

    def _goes_by(self, name: str) -> bool:
        """A page can point a name of its own at this machine, but not an address."""
        if is_loopback(name) or name in self._names:
            return True
        own = self.host.lower(), socket.gethostname().lower()
        return not is_loopback(self.host) and (_is_address(name) or name in own)

    def _is_own_page(self, host: str, origin: str | None, site: str | None) -> bool:
        """Or no page at all. A proxy may have changed the host, so the browser's word is first."""
        if site:
            return site in ("same-origin", "none")
        return not origin or origin.partition("://")[2] == host or _name(origin) in self._names

    def _shares(self, path: str, origin: str) -> bool:
        """OpenRefine is a page on loopback. No site gets the archive, or teaches a model."""
        if path.startswith("/api/archive") or path.endswith("/learn"):
            return False
        named = {own.lower().rstrip("/") for own in self.origins}
        is_refine = path.startswith("/reconcile/") and is_loopback(_name(origin))
        return is_refine or not named.isdisjoint([origin, "*"])

    @cached_property
    def _names(self) -> list[str]:
        return [*map(_name, self.hosts)]


async def authorised(
    request: Request, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> None:
    """A dependency of the archive and of every write."""
    token = request.app.state.access.token
    if token and not (given and secrets.compare_digest(given.credentials.encode(), token.encode())):
        remedy = "Send it in the header 'Authorization: Bearer TOKEN'."
        raise HTTPException(401, f"This needs the token. {remedy}", {"WWW-Authenticate": "Bearer"})
    if not token and any(name in request.headers for name in PROXIED):
        raise HTTPException(403, f"Behind a proxy, the server needs a token. {GIVE_TOKEN}")


def is_loopback(name: str) -> bool:
    return name.lower() == "localhost" or (_is_address(name) and ip_address(name).is_loopback)


def _is_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True


def _name(place: str) -> str:
    """The host of `example.org:5000` or `http://[::1]`, or nothing if it has none."""
    try:
        return urlsplit(place if "://" in place else f"//{place}").hostname or ""
    except ValueError:
        return ""
