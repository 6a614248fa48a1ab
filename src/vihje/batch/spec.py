"""`JobSpec`: the settings and model hashes that determine a job's results."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from vihje import store
from vihje.batch.tasks import Analyze
from vihje.cache import code_digest, digest
from vihje.config import Settings
from vihje.hub import data_folder

# These settings do not affect findings, so they may differ when a job is resumed.
IGNORED = "format", "jobs", "cluster", "archive", "project", "title", "allow_learn", "marc_source"


@dataclass(frozen=True)
class JobSpec:
    load: Callable[[Settings], Analyze]
    settings: Settings  # with absolute paths
    digests: tuple[tuple[str, str], ...]  # each of those paths, and the digest of what is there

    @classmethod
    def of(cls, load: Callable[[Settings], Analyze], settings: Settings) -> Self:
        defaults = {name: getattr(Settings, name) for name in IGNORED}
        settings = with_absolute_paths(replace(settings, **defaults))
        return cls(load, settings, _digests(settings))

    @property
    def paths(self) -> list[str]:
        return [path for path, _ in self.digests]

    @property
    def key(self) -> str:
        """A hash of the job. It ignores where files are, so a job can resume on another machine."""
        digests = dict(self.digests)
        return digest(self.settings.with_files(lambda name: digests.get(name, name)), code_digest())

    def differences(self) -> Iterator[tuple[str, bool]]:
        """Yield each path whose contents differ on this machine, and whether it exists here."""
        here = dict(_digests(self.settings))
        return ((path, path in here) for path, _ in sorted({*self.digests} ^ {*here.items()}))


def with_absolute_paths(settings: Settings) -> Settings:
    return settings.with_files(lambda name: str(Path(name).absolute()) if _is_path(name) else name)


def _digests(settings: Settings) -> tuple[tuple[str, str], ...]:
    return tuple((name, found) for name in settings.files if (found := _digest(name)))


def _digest(name: str) -> str | None:
    """Hash a file or a model. For a packaged or hub model, only its feedback is hashed."""
    if _is_path(name):
        return digest(Path(name))
    return digest(name, data_folder(name)) if os.path.isdir(data_folder(name)) else None  # noqa: PTH112


def _is_path(name: str) -> bool:
    """Tell a path from other values of the same settings, such as `fast` or a topic's label."""
    return os.path.isfile(name) or os.path.isfile(Path(name, store.CARD))  # noqa: PTH113 (any text)
