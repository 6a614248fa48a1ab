"""Loaded steps, which projects share and which are loaded again when their files change."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar, cast

from vihje.cache import Stamp, stamp
from vihje.config import Settings
from vihje.document import Document, Organisation, Step
from vihje.errors import VihjeError
from vihje.layer import Layer
from vihje.layers import layers
from vihje.store import CARD

log = logging.getLogger(__name__)
T = TypeVar("T")
INTERVAL = 0.5  # seconds between checks of the files, which must be the same at two in a row
WARM_UP = "Nokia myy kirjoja ja Eesti Energia elektrit."  # loads whatever a step loads lazily


class Reloader:
    """Holds a layer's step. A new one replaces it only after loading and analysing a text."""

    def __init__(self, layer: Layer, settings: Settings) -> None:
        self.layer, self.settings = layer, settings
        self.modified = datetime.now(UTC)
        self.loads = self.failures = 0
        self._step: Step | None = None
        self._seen: Stamp = []
        self._tried: Stamp = []
        self._loaded: Stamp = []
        self._indexes: dict[int, tuple[object, object]] = {}
        self._loading = threading.Lock()

    def step(self) -> Step:
        """The first call loads it, and other calls wait for that."""
        while not self._step:
            with self._loading:
                if not self._step:
                    self._load(stamp(*self._files()))
        return self._step

    def index(self, make: Callable[[Any], T], part: object) -> T:
        """A search index of a part of the step, made at first use and dropped with the step."""
        with self._loading:
            if id(part) not in (indexes := self._indexes):
                indexes[id(part)] = part, make(part)  # holding the part keeps its id unique
            return cast(T, indexes[id(part)][1])

    @property
    def is_current(self) -> bool:
        """Whether the files on disk are the ones in use."""
        return stamp(*self._files()) == self._loaded

    async def watch(self) -> None:
        # Always load in one thread, because malloc keeps freed memory in each thread's own arena.
        loader = ThreadPoolExecutor(1)
        while True:
            await asyncio.sleep(INTERVAL)
            await asyncio.wait([refreshing := asyncio.wrap_future(loader.submit(self._refresh))])
            if error := refreshing.exception():
                self.failures += 1
                cause = error if isinstance(error, VihjeError) else repr(error)
                log.warning("The earlier %s stay in use. %s", self.layer.name, cause)

    def _refresh(self) -> None:
        """Reload if the files have changed and were the same at the last two checks."""
        if self._step:
            earlier, self._seen = self._seen, stamp(*self._files())
            if earlier == self._seen != self._tried and self._load(self._seen):
                log.info("Loaded the new %s.", self.layer.name)

    def _load(self, files: Stamp) -> bool:
        self._tried = files
        step = self.layer.load(self.settings)
        document = Document(WARM_UP, names=[], organisations=[Organisation("Nokia")])
        for required in map(layers().__getitem__, self.layer.requires):
            document = required.with_findings(document, required.findings(document) or [])
        step([replace(document, language=code) for code in step.languages])
        if stamp(*self._files()) != files:  # the files changed during loading
            return False
        if files:
            self.modified = datetime.fromtimestamp(max(files)[0] // 10**9, UTC)
        self._step, self._loaded, self._indexes = step, files, {}
        self.loads += 1
        return True

    def _files(self) -> Iterator[Path]:
        """A model's feedback is not among them, since its step notices that by itself."""
        for name in self.layer.sources:
            value = getattr(self.settings, name)
            for path in [value] if isinstance(value, str) else value or ():
                if os.path.isfile(path):  # noqa: PTH113 (Path fails on a long list of labels)
                    yield Path(path)
                elif os.path.isdir(path):  # noqa: PTH112
                    yield from sorted([*Path(path).glob(CARD), *Path(path).glob("arrays-*/**/*")])


class Reloaders(dict[tuple[str, Settings], Reloader]):
    def of(self, layer: Layer, settings: Settings) -> Reloader:
        """Projects that load a layer from the same sources share it."""
        sources = Settings(**{name: getattr(settings, name) for name in layer.sources})
        return self.setdefault((layer.name, sources), Reloader(layer, sources))
