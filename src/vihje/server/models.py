"""Loaded steps, which projects share and which follow their files on disk."""

import asyncio
import logging
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from vihje.config import Settings
from vihje.document import Document, Organisation, Step
from vihje.errors import VihjeError
from vihje.steps import STEPS
from vihje.store import CARD

log = logging.getLogger(__name__)
PAUSE = 0.5  # seconds between looks at the files, which must be the same at two looks in a row
SOURCES = {  # the settings that decide what a layer loads
    "subjects": ("subjects", "vocab", "exclude"),
    "keywords": (),
    "topics": ("topics", "subjects", "device"),
    "names": ("names", "name_list", "device"),
    "organisations": ("register", "aliases"),
    "sentiment": ("sentiment", "device"),
}
TRIAL = "Nokia myy kirjoja ja Eesti Energia elektrit."  # wakes all that a step loads late
Stamp = list[tuple[int, int, int]]  # each file's time, size and identity


class Model:
    """A layer's step. A new one takes over only when it has loaded and has read a text."""

    def __init__(self, layer: str, settings: Settings) -> None:
        self.layer, self.settings = layer, settings
        self.modified = datetime.now(UTC)
        self.loads = self.failures = 0
        self._step: Step | None = None
        self._seen: Stamp = []
        self._tried: Stamp = []
        self._loaded: Stamp = []
        self._loading = threading.Lock()

    def step(self) -> Step:
        """The first call loads it, and others wait for that."""
        while not self._step:
            with self._loading:
                if not self._step:
                    self._load(self._stamp())
        return self._step

    @property
    def is_current(self) -> bool:
        """Whether the files on disk are those that are in use."""
        return self._stamp() == self._loaded

    def refresh(self) -> None:
        """Load files that have changed and then stayed as they are."""
        if self._step:
            earlier, self._seen = self._seen, self._stamp()
            if earlier == self._seen != self._tried and self._load(self._seen):
                log.info("Loaded the new %s.", self.layer)

    def _load(self, stamp: Stamp) -> bool:
        self._tried = stamp
        step = STEPS[self.layer](self.settings)
        for language in step.languages:
            step([Document(TRIAL, None, language, names=[], organisations=[Organisation("Nokia")])])
        if self._stamp() != stamp:  # it may be half old and half new
            return False
        if stamp:
            self.modified = datetime.fromtimestamp(max(stamp)[0] // 10**9, UTC)
        self._step, self._loaded = step, stamp
        self.loads += 1
        return True

    def _stamp(self) -> Stamp:
        with suppress(OSError):  # a file that has just gone
            return [(s.st_mtime_ns, s.st_size, s.st_ino) for s in map(os.stat, self._files())]
        return []

    def _files(self) -> Iterator[Path]:
        """A model's feedback is not among them, as its step notices that by itself."""
        for name in SOURCES[self.layer]:
            value = getattr(self.settings, name)
            for path in [value] if isinstance(value, str) else value or ():
                if os.path.isfile(path):  # noqa: PTH113 (Path fails on a long list of labels)
                    yield Path(path)
                elif os.path.isdir(path):  # noqa: PTH112
                    yield from sorted([*Path(path).glob(CARD), *Path(path).glob("arrays-*/**/*")])


class Models:
    def __init__(self) -> None:
        self.known: dict[tuple[str, Settings], Model] = {}

    def of(self, layer: str, settings: Settings) -> Model:
        """Projects that load a layer from the same sources share it."""
        own = Settings(**{name: getattr(settings, name) for name in SOURCES[layer]})
        return self.known.setdefault((layer, own), Model(layer, own))

    async def watch(self) -> None:
        await asyncio.gather(*map(_watch, self.known.values()))


async def _watch(model: Model) -> None:
    # Always the same thread: the C library keeps freed memory for the thread that had it.
    loader = ThreadPoolExecutor(1)
    while True:
        await asyncio.sleep(PAUSE)
        await asyncio.wait([refreshing := asyncio.wrap_future(loader.submit(model.refresh))])
        if error := refreshing.exception():
            model.failures += 1
            cause = error if isinstance(error, VihjeError) else repr(error)
            log.warning("The earlier %s stay in use. %s", model.layer, cause)
