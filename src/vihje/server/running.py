"""A server on a socket, which answers health checks while its models load."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

import uvicorn
from fastapi import FastAPI

from vihje.errors import VihjeError
from vihje.server.app import prepare

GRACE = 30  # seconds for the requests under way, when the server is stopped


@contextmanager
def running(app: FastAPI, host: str, port: int) -> Iterator[str]:
    """Serve in a thread. Gives the address once the server is ready; port 0 is any free one."""
    # There is no access log, since an address may hold what someone searched for.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=GRACE
    )
    server, listener = uvicorn.Server(config), _listen(host, port)
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    thread = Thread(target=server.run, args=[[listener]])
    thread.start()
    try:
        prepare(app)
        yield url
    finally:
        server.should_exit = True
        thread.join()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise VihjeError(f"{host}, port {port}: {cause}. Give another --port or --host.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # asyncio omits this
    return listener
