"""Model folders: `model.json` and arrays, with no code in them.

A model is a frozen dataclass whose fields are arrays, `Sequence[str]`, JSON values or further such
dataclasses, also in tuples and unions. Its type annotations are all that saving and opening need.
"""

import json
import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from itertools import pairwise
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from vihje.cache import cached, code_digest
from vihje.errors import problem
from vihje.hub import locate
from vihje.layer import plugins
from vihje.migration import Renames, renames_since

FORMAT = 2
CARD, LOCK = "model.json", ".saving.lock"
Model = TypeVar("Model")
mapped = True  # the server turns memory mapping off, as files may be replaced while in use


class Strings(Sequence[str]):
    """Many strings in two arrays, decoded only when asked for."""

    def __init__(self, data: NDArray[np.uint8], bounds: NDArray[np.integer]) -> None:
        self._data, self._bounds = data, bounds

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, index: Any) -> Any:
        index = range(len(self))[index]
        return self._data[self._bounds[index] : self._bounds[index + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        data = self._data.tobytes()
        return (data[start:end].decode() for start, end in pairwise(self._bounds.tolist()))


def is_model(path: str | PathLike[str]) -> bool:
    return Path(path, CARD).is_file()


def check_target(path: str | PathLike[str]) -> None:
    """Raise an error if `path` holds something other than a model, or cannot be written."""
    folder = Path(path)
    saved = {*folder.glob("arrays-*"), *folder.glob(LOCK)}  # all that a killed save leaves
    if folder.is_file() or (set(folder.glob("*")) - saved and not (saved and is_model(folder))):
        raise problem(path, "this exists and is not a model", "Choose another place for it.")
    nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise problem(path, "no folder can be written here", "Choose another place for the model.")


def save(model: Any, path: str | PathLike[str], layer: str, method: str, **info: Any) -> None:
    """Write the arrays beside any earlier model's, then switch over with one rename."""
    from filelock import FileLock

    check_target(path)
    arrays = Path(path, f"arrays-{secrets.token_hex(4)}")
    info = {"format": FORMAT, "layer": layer, "method": method, **info, "arrays": arrays.name}
    with FileLock(Path(path, LOCK)):  # or two processes would remove each other's arrays
        arrays.mkdir()
        try:
            info["model"] = _write(type(model), model, arrays / "model")
            (arrays / CARD).write_text(json.dumps(info, indent=1, ensure_ascii=False), "utf-8")
        except OSError:
            shutil.rmtree(arrays)
            raise
        (arrays / CARD).replace(Path(path, CARD))
        for stale in set(Path(path).glob("arrays-*")) - {arrays}:
            shutil.rmtree(stale, ignore_errors=True)  # Windows cannot remove mapped files yet


def card(path: str | PathLike[str], layer: str) -> dict[str, Any]:
    """Read a model's `model.json`, and check that the model is for `layer`."""
    if not is_model(path := locate(path)):
        raise problem(path, f"there is no {CARD} here", f"Make a model with `vihje train {layer}`.")
    with _reporting_damage(path):
        info = dict(json.loads(Path(path, CARD).read_text(encoding="utf-8")))
        if info["layer"] != layer:
            raise problem(path, f"this model is for {info['layer']}", f"Give one for {layer}.")
    return info


def load(path: str | PathLike[str], layer: str, methods: Mapping[str, type[Model]]) -> Model:
    """Open a model of `layer` by memory map, from a folder or a Hugging Face repository."""
    info = card(path := locate(path), layer)
    with _reporting_damage(path):
        if info["format"] > FORMAT:
            raise problem(path, "a later version of Vihje made this model", "Upgrade Vihje.")
        kind = methods.get(info["method"]) or plugins(f"methods.{layer}").get(info["method"])
        if not kind:
            cause = f"a model of the method '{info['method']}' cannot be used here"
            raise problem(path, cause, f"Give one trained by {' or '.join(methods)}.")
        try:
            stem = Path(path, info["arrays"], "model")
            model: Model = _read(kind, info["model"], stem, renames_since(info["format"]))
        except FileNotFoundError:
            if card(path, layer) == info:
                raise
            return load(path, layer, methods)  # a new one was saved meanwhile
    return model


@contextmanager
def _reporting_damage(path: str | PathLike[str]) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        cause = f"the model is damaged ({type(error).__name__}: {error})"
        raise problem(path, cause, "Copy the whole folder again, or train anew.") from error


def cached_model(name: str, kind: type[Model], make: Callable[[], Model], *inputs: object) -> Model:
    """Open a model from the cache, making it first if the inputs or Vihje's code have changed."""

    def build(folder: Path) -> None:
        save(make(), folder, "cache", kind.__name__)

    return load(cached(name, build, code_digest(), *inputs), "cache", {kind.__name__: kind})


def _write(kind: Any, value: Any, stem: Path) -> Any:
    """Write the arrays within `value`, and return the rest as JSON."""
    if isinstance(value, np.ndarray):
        np.save(f"{stem}.npy", value, allow_pickle=False)
        return f"{value.dtype}{list(value.shape)}"
    if kind == Sequence[str]:
        encoded = [string.encode(errors="replace") for string in value]
        bounds = np.cumsum([0, *map(len, encoded)])
        np.save(f"{stem}.npy", np.frombuffer(b"".join(encoded), np.uint8))
        np.save(f"{stem}.bounds.npy", bounds.astype(np.min_scalar_type(bounds[-1])))
        return f"str[{len(encoded)}]"
    if get_origin(kind) is tuple:
        return [_write(get_args(kind)[0], one, Path(f"{stem}.{n}")) for n, one in enumerate(value)]
    if value is not None and len(_classes(kind)) > 1:
        return {type(value).__name__: _write(type(value), value, stem)}
    if is_dataclass(value):
        hints = get_type_hints(type(value))
        return {
            f.name: _write(hints[f.name], getattr(value, f.name), Path(f"{stem}.{f.name}"))
            for f in fields(value)
        }
    return value


def _read(kind: Any, value: Any, stem: Path, renames: Renames) -> Any:
    if value is None:
        return None
    if get_origin(kind) is tuple:
        part = get_args(kind)[0]
        return tuple(_read(part, one, Path(f"{stem}.{n}"), renames) for n, one in enumerate(value))
    if len(classes := _classes(kind)) > 1:
        [(name, value)] = dict(value).items()
        kind = classes[renames.classes.get(name, name)]
    elif isinstance(kind, UnionType):
        kind = get_args(kind)[0]
    if (get_origin(kind) or kind) in (np.ndarray, NDArray):
        return _load_array(f"{stem}.npy")
    if kind == Sequence[str]:
        return Strings(_load_array(f"{stem}.npy"), _load_array(f"{stem}.bounds.npy"))
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        parts = {
            name: _read(hints[name], part, Path(f"{stem}.{stored_name}"), renames)
            for name, stored_name, part in renames.applied(kind.__name__, value)
        }
        return kind(**parts)
    return value


def _classes(kind: Any) -> dict[str, Any]:
    """Return the dataclasses in a union. If there are several, the class name is saved too."""
    return {
        one.__name__: one for one in get_args(kind) if isinstance(one, type) and is_dataclass(one)
    }


def _load_array(file: str) -> NDArray[Any]:
    # Copy-on-write, because Numba would compile each kernel again for read-only arrays.
    return np.asarray(np.load(file, mmap_mode="c" if mapped else None, allow_pickle=False))
