"""The settings of an analysis, from options, keyword arguments and `vihje.toml`."""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any, Self, TypeVar, get_args, get_type_hints

from vihje.errors import VihjeError, choose, problem

if TYPE_CHECKING:
    from vihje.formats import Columns

T = TypeVar("T")
DEFAULT = "default"
FILE = {"file": True}  # marks a setting that a config file gives relative to its own folder


@dataclass(frozen=True)
class Settings:
    """All settings. `Analyzer` documents them, except `gold_column`, `title` and `allow_learn`."""

    project: str = DEFAULT
    only: tuple[str, ...] = ()
    language: str | None = None
    label_language: str | None = None
    text_column: tuple[str, ...] = ()
    id_column: str | None = None
    date_column: str | None = None
    gold_column: str | None = None
    encoding: str | None = None
    subjects: tuple[str, ...] = field(default=(), metadata=FILE)
    vocab: str | None = field(default=None, metadata=FILE)
    exclude: tuple[str, ...] = field(default=(), metadata=FILE)
    subject_limit: tuple[str, ...] = ()
    topics: tuple[str, ...] = field(default=(), metadata=FILE)
    names: str = field(default="accurate", metadata=FILE)
    name_list: tuple[str, ...] = field(default=(), metadata=FILE)
    register: tuple[str, ...] = field(default=(), metadata=FILE)
    aliases: tuple[str, ...] = field(default=(), metadata=FILE)
    sentiment: str | None = field(default=None, metadata=FILE)
    device: str = "cpu"
    limit: int = 10
    threshold: float = 0.0
    explain: bool = False
    format: str | None = None
    marc_source: str | None = None
    jobs: int | None = None
    cluster: str | None = None
    archive: str | None = None
    title: str | None = None
    allow_learn: bool = False

    def __post_init__(self) -> None:
        for name, count in ("limit", self.limit), ("jobs", self.jobs):
            if count is not None and count < 1:
                raise VihjeError(f"'{name}' is {count}, but must be 1 or more.")
        if not 0 <= self.threshold <= 1:
            raise VihjeError(f"'threshold' is {self.threshold}, but must be from 0 to 1.")

    @classmethod
    def load(cls, config: str | PathLike[str] | None = None, **given: Any) -> Self:
        """Read the config file and apply the given values over it. None means not given."""
        tables, given = _tables(config), _without_none(given)
        table = choose("project", given.get("project", DEFAULT), tables) if len(tables) > 1 else {}
        return parse(cls, tables[DEFAULT] | table | given)

    @property
    def columns(self) -> "Columns":
        from vihje.formats import Columns

        return Columns(
            self.text_column, self.id_column, self.date_column, self.gold_column, self.encoding
        )

    @property
    def files(self) -> list[str]:
        """The values of the settings that may name a file or a model."""
        values = self._file_settings().values()
        return [name for value in values for name in ([value] if isinstance(value, str) else value)]

    def with_files(self, change: Callable[[str], str]) -> Self:
        changed: dict[str, Any] = {
            name: change(value) if isinstance(value, str) else tuple(map(change, value))
            for name, value in self._file_settings().items()
        }
        return replace(self, **changed)

    def _file_settings(self) -> dict[str, str | tuple[str, ...]]:
        values = {f.name: getattr(self, f.name) for f in fields(self) if f.metadata == FILE}
        return {name: value for name, value in values.items() if value}


def projects(config: str | PathLike[str] | None = None, **given: Any) -> dict[str, Settings]:
    """Return each project's settings. `[projects.NAME]` extends the top level, called `default`."""
    tables = _tables(config)
    top = tables.pop(DEFAULT) | _without_none(given)
    shared = {name: value for name, value in top.items() if name != "title"}
    named = {name: shared | table | {"project": name} for name, table in tables.items()}
    return {name: parse(Settings, values) for name, values in {DEFAULT: top, **named}.items()}


def parse(kind: type[T], values: Mapping[str, Any]) -> T:
    """Build a dataclass from `--set` or TOML values, converting each to its field's type."""
    hints = get_type_hints(kind)
    typed = {}
    for key, value in values.items():
        name = setting_name(key)
        if name == "topics" and isinstance(value, Mapping):
            value = [f"{label}\t{description}" for label, description in value.items()]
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


def _without_none(given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if value is not None}


def _tables(config: str | PathLike[str] | None) -> dict[str, dict[str, Any]]:
    """Read the TOML file into one table of settings for each project."""
    if not config:
        return {DEFAULT: {}}
    from vihje.formats.decoding import read_text

    path = Path(config)
    text = re.sub(r"\r\n?", "\n", read_text(path, 1_000_000)).replace("\xa0", " ")  # web paste
    if re.search(r"(?m)^[^=#\n.]*(\.[^=#\n.]*){100,}+=", text):  # tomllib needs O(n²) memory
        raise problem(path, "a key has over 100 parts", "Mend the TOML there.")
    try:
        top = {setting_name(key): value for key, value in tomllib.loads(text).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "Mend the TOML there; a path with backslashes goes in 'single quotes'."
        raise problem(path, str(error), remedy) from error
    named = top.pop("projects", {})
    if not isinstance(named, dict) or not all(isinstance(t, dict) for t in named.values()):
        raise problem(path, "a project has no name", "Begin each with [projects.NAME].")
    for name in named:
        if name == DEFAULT or not re.fullmatch(r"[\w.-]+", name):
            remedy = f"Use letters, digits and hyphens; the top level is '{DEFAULT}'."
            raise problem(path, f"a project cannot be called '{name}'", remedy)
        if "archive" in map(setting_name, named[name]):
            remedy = "Set it at the top; each project keeps its own findings there."
            raise problem(path, f"the project '{name}' has an archive of its own", remedy)
    return {name: _resolve_paths(table, path) for name, table in {DEFAULT: top, **named}.items()}


def _resolve_paths(table: Mapping[str, Any], path: Path) -> dict[str, Any]:
    """Validate a table, and resolve its paths against the config file's folder."""
    try:
        settings = parse(Settings, table)
    except VihjeError as error:
        raise VihjeError(f"{path}: {error}") from error

    def resolve(name: str) -> str:
        return str(path.parent / name) if os.path.exists(path.parent / name) else name  # noqa: PTH110

    archive = settings.archive and str(path.parent / settings.archive)  # it may not exist yet
    settings = replace(settings.with_files(resolve), archive=archive)
    return {name: getattr(settings, name) for name in map(setting_name, table)}
