"""Servers as processes on loopback, and clients that cost the shared cores next to nothing."""

import asyncio
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import cycle
from typing import Any, NamedTuple

import httpx
import psutil

HOST = "127.0.0.1"
SERVE = sys.executable, "-m", "vihje", "serve", "--host", HOST, "--port", "PORT"


class Answer(NamedTuple):
    status: int
    seconds: float


@contextmanager
def server(command: Sequence[object], probe: str, **options: Any) -> Iterator[tuple[int, int]]:
    """Gives the port, which stands in the command as PORT, and the process id."""
    with socket.create_server((HOST, 0)) as listener:
        port = listener.getsockname()[1]
    arguments = [str(part).replace("PORT", str(port)) for part in command]
    with subprocess.Popen(arguments, **options) as process:
        try:
            while not _answers(f"http://{HOST}:{port}{probe}"):
                if process.poll() is not None:
                    raise SystemExit(f"This did not start: {' '.join(arguments)}")
                time.sleep(0.5)
            yield port, process.pid
        finally:
            process.terminate()


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False


def raw_request(method: str, path: str, **content: Any) -> bytes:
    """A request as it goes on the wire, made before the clock starts."""
    request = httpx.Request(method, f"http://{HOST}{path}", **content)
    headers = b"".join(b"%s: %s\r\n" % pair for pair in request.headers.raw)
    start = b"%s %s HTTP/1.1\r\n" % (method.encode(), request.url.raw_path)
    return start + headers + b"\r\n" + request.content


async def ask(port: int, requests: Sequence[bytes], until: float, pause: float = 0) -> list[Answer]:
    """One client on one connection, which sends its next request when it has an answer."""
    reader, writer = await asyncio.open_connection(HOST, port)
    answers, turns = [], cycle(requests)
    while (start := time.perf_counter()) < until:
        writer.write(next(turns))
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        length = head.partition(b"content-length:")[2].partition(b"\r")[0]
        await reader.readexactly(int(length or 0))
        answers.append(Answer(int(head.split()[1]), time.perf_counter() - start))
        if pause:
            await asyncio.sleep(pause)
    writer.close()
    return answers


def megabytes(pid: int) -> float:
    return psutil.Process(pid).memory_info().rss / 1e6
