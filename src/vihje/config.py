"""The settings of an analysis, from options, keyword arguments and `vihje.toml`."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, Self, TypeVar, get_args, get_type_hints

from vihje.errors import VihjeError, choose, problem

T = TypeVar("T")
FILE = {"file": True}  # marks a setting that a config file gives relative to its own folder


@dataclass(frozen=True)
class Settings:
    only: tuple[str, ...] = ()
    language: str | None = None
    label_language: str | None = None
    text_column: tuple[str, ...] = ()
    id_column: str | None = None
    date_column: str | None = None
    subjects: tuple[str, ...] = field(default=(), metadata=FILE)
    topics: tuple[str, ...] = field(default=(), metadata=FILE)
    names: str = field(default="accurate", metadata=FILE)
    name_list: tuple[str, ...] = field(default=(), metadata=FILE)
    register: str | None = field(default=None, metadata=FILE)
    aliases: tuple[str, ...] = field(default=(), metadata=FILE)
    sentiment: str | None = field(default=None, metadata=FILE)
    device: str = "cpu"
    limit: int = 10
    threshold: float = 0.0
    explain: bool = False
    format: str | None = None
    jobs: int | None = None

    def __post_init__(self) -> None:
        for name, count in ("limit", self.limit), ("jobs", self.jobs):
            if count is not None and count < 1:
                raise VihjeError(f"'{name}' is {count}, but must be 1 or more.")
        if not 0 <= self.threshold <= 1:
            raise VihjeError(f"'threshold' is {self.threshold}, but must be from 0 to 1.")

    @classmethod
    def gather(cls, config: str | PathLike[str] | None = None, **given: Any) -> Self:
        """The config file's settings, overridden by those given. None stands for not given."""
        given = {name: value for name, value in given.items() if value is not None}
        return parse(cls, (_read(Path(config)) if config else {}) | given)


def parse(kind: type[T], values: Mapping[str, Any]) -> T:
    """Fill a dataclass from values as people type them: `batch-size=16` or `batch_size = 16`."""
    hints = get_type_hints(kind)
    typed = {}
    for key, value in values.items():
        name = setting_name(key)
        try:
            typed[name] = _convert(choose("setting", name, hints), value)
        except (TypeError, ValueError) as error:
            raise VihjeError(f"'{key}' cannot be {value!r}: it must be {error}.") from error
    return kind(**typed)


def setting_name(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _convert(kind: Any, value: Any) -> Any:
    if kind == tuple[str, ...]:
        several = value.values() if isinstance(value, Mapping) else value
        items = [value] if isinstance(value, str | PathLike | int | float) else several
        return tuple(_convert(str, item) for item in items)
    if isinstance(kind, UnionType):
        return None if value is None else _convert(get_args(kind)[0], value)
    if kind is str and isinstance(value, str | PathLike):
        return str(value)
    with suppress(KeyError, ValueError):
        if kind is bool:
            return {"true": True, "false": False}[str(value).lower()]
        if kind is not str:
            return kind(str(value))
    raise ValueError(
        {bool: "true or false", int: "a whole number", str: "text"}.get(kind, "a number")
    )


def _read(path: Path) -> dict[str, Any]:
    from vihje.formats.decoding import read_text

    text = read_text(path)
    try:
        values = {setting_name(key): value for key, value in tomllib.loads(text).items()}
        settings = parse(Settings, values)
    except tomllib.TOMLDecodeError as error:
        remedy = "Mend the TOML there; a path with backslashes goes in 'single quotes'."
        raise problem(path, str(error), remedy) from error
    except VihjeError as error:
        raise VihjeError(f"{path}: {error}") from error

    def beside(name: str) -> str:
        return str(path.parent / name) if (path.parent / name).exists() else name

    for setting in fields(Settings):
        if setting.metadata == FILE and setting.name in values:
            value = getattr(settings, setting.name)
            values[setting.name] = (
                beside(value) if isinstance(value, str) else [*map(beside, value)]
            )
    return values
