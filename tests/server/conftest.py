from contextlib import ExitStack, contextmanager

import httpx
import pytest

from vihje import config as configuration
from vihje import store
from vihje.server.access import Access
from vihje.server.app import make_app
from vihje.server.running import running


@contextmanager
def served(config, access, **settings):
    """A real server on loopback, whatever address its access rules are for."""
    app = make_app(configuration.projects(config, **settings), access)
    with (
        running(app, "127.0.0.1", 0) as url,
        httpx.Client(base_url=url, timeout=120, trust_env=False) as client,
    ):
        yield client


@pytest.fixture
def serve(examples, tmp_path, monkeypatch):
    """Starts a server with the given settings, and gives a client of it, which has no token."""
    monkeypatch.setattr(store, "mapped", False)
    with ExitStack() as stack:

        def start(config=examples / "vihje.toml", token=None, access=None, **settings):
            settings.setdefault("archive", tmp_path / "archive.sqlite")
            return stack.enter_context(served(config, access or Access(token=token), **settings))

        yield start


@pytest.fixture(scope="session")
def client(examples, tmp_path_factory):
    """Of one server on the example project, for tests that leave it as it is."""
    archive = tmp_path_factory.mktemp("server") / "archive.sqlite"
    with served(examples / "vihje.toml", Access(), archive=archive) as shared:
        yield shared
