"""`vihje serve`."""

import logging
import os
import signal
import sys
import time
from contextlib import suppress
from typing import Any

import click

from vihje import config
from vihje.cli import options
from vihje.errors import problem

log = logging.getLogger(__name__)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Other hosts need a token.")
@click.option("--port", default=5000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--only", metavar="LAYER,...", help="The layers to compute.  [default: all]")
@options.models
@click.option("--archive", type=options.PATH, help="[default: vihje-archive.sqlite]")
@click.option("--allow-learn", is_flag=True, default=None, help="Let requests teach the subjects.")
@click.option("--token-file", type=options.PATH, help="Holds the token.  [default: $VIHJE_TOKEN]")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A host name of this server.")
@click.option("--allow-origin", multiple=True, metavar="URL", help="An origin to allow by CORS.")
def serve(
    host: str,
    port: int,
    token_file: str | None,
    allow_host: tuple[str, ...],
    allow_origin: tuple[str, ...],
    **settings: Any,
) -> None:
    """Serve the web app, the API and Annif's protocol.

    \b
    Examples:
      vihje serve --subjects models/yso
      vihje serve --register ariregister.csv --archive news.sqlite
      vihje serve --host 0.0.0.0 --token-file token.txt --allow-host vihje.example.org
    """
    from vihje import store
    from vihje.learning.kernel import Kernel
    from vihje.server.access import Access
    from vihje.server.app import make_app
    from vihje.server.running import running

    access = Access(host, _token(token_file), allow_host, allow_origin)
    app = make_app(config.projects(**settings), access)
    store.mapped, Kernel.allowance = False, 0  # load now, rather than during a request
    for reader in map(logging.getLogger, ["vihje.formats", "trafilatura"]):
        reader.handlers, reader.propagate = [logging.NullHandler()], False  # they may quote a text
    sys.setswitchinterval(0.0005)  # switch threads often, so quick requests wait less
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), running(app, host, port) as url:
        log.info("Vihje is ready at %s", url)
        while True:
            time.sleep(3600)


def _token(file: str | None) -> str | None:
    from vihje.formats.decoding import read_text

    token = (read_text(file) if file else os.environ.get("VIHJE_TOKEN", "")).strip()
    if file and not token:
        raise problem(file, "there is no token in it", "Write a long random one there.")
    return token or None
