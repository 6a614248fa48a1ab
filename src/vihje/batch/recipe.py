"""What a result depends on besides its document, and how a worker makes the same analyzer."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from xxhash import xxh3_128

from vihje import store
from vihje.batch.tasks import Analyze
from vihje.config import FILE, Settings

# These change no finding, so a job may go on with others.
NEUTRAL = "format", "jobs", "cluster", "archive", "title", "allow_learn", "marc_source"
# A model's card names its folder of arrays afresh at each saving, and so stands for them.
UNREAD = ".npy", ".pyc", ".lock", "-shm"


@dataclass(frozen=True)
class Recipe:
    make: Callable[[Settings], Analyze]
    settings: Settings  # with absolute paths
    contents: tuple[tuple[str, str], ...]  # each of those paths, and a digest of what is there

    @classmethod
    def of(cls, make: Callable[[Settings], Analyze], settings: Settings) -> Self:
        usual = {name: getattr(Settings, name) for name in NEUTRAL}
        settings = _with_files(replace(settings, **usual), _absolute)
        return cls(make, settings, tuple(_contents(_files(settings))))

    @property
    def paths(self) -> list[str]:
        return [path for path, _ in self.contents]

    @property
    def key(self) -> str:
        """The same wherever the files lie, as a job may be put back on another machine."""
        digests = dict(self.contents)
        settings = _with_files(self.settings, lambda name: digests.get(name, name))
        return xxh3_128(ascii((settings, _code())).encode()).hexdigest()

    def differences(self) -> Iterator[tuple[str, bool]]:
        """The paths at which this process sees something else, and whether it sees anything."""
        here = dict(_contents(_files(self.settings)))
        return ((path, path in here) for path, _ in sorted({*self.contents} ^ {*here.items()}))


def _files(settings: Settings) -> Iterator[str]:
    for value in _file_settings(settings).values():
        yield from [value] if isinstance(value, str) else value


def _with_files(settings: Settings, change: Callable[[str], str]) -> Settings:
    changed: dict[str, Any] = {
        name: change(value) if isinstance(value, str) else tuple(map(change, value))
        for name, value in _file_settings(settings).items()
    }
    return replace(settings, **changed)


def _file_settings(settings: Settings) -> dict[str, str | tuple[str, ...]]:
    values = {f.name: getattr(settings, f.name) for f in fields(settings) if f.metadata == FILE}
    return {name: value for name, value in values.items() if value}


def _is_path(name: str) -> bool:
    """The same settings also take words, such as `fast` or a topic's label."""
    return os.path.isfile(name) or os.path.isfile(Path(name, store.CARD))  # noqa: PTH113 (any text)


def _absolute(name: str) -> str:
    return str(Path(name).absolute()) if _is_path(name) else name


def _contents(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    return ((name, digest_of(Path(name))) for name in names if _is_path(name))


def digest_of(place: Path) -> str:
    digest = xxh3_128()
    for path in [place] if place.is_file() else sorted(place.rglob("*")):
        if path.is_file() and not path.name.endswith(UNREAD):
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
    return digest.hexdigest()


@cache
def _code() -> str:
    """Vihje itself, with its packaged models."""
    return digest_of(Path(store.__file__).parent)
