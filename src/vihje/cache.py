"""The on-disk cache of compiled data, and hashes and timestamps that detect changed inputs."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path
from xxhash import xxh3_128

DAY = 86_400  # seconds
# Arrays need no hashing, because each save writes a new array folder's name into model.json.
UNHASHED = ".npy", ".pyc", ".lock", "-shm"
Stamp = list[tuple[int, int, int]]
_model_entries: list[Path] = []  # entries that this process has built with `of_model`


def digest(*inputs: object) -> str:
    """Return a hash of the inputs. A `Path` is hashed by its contents, not by its name."""
    hashed = xxh3_128()
    for item in inputs:
        if not isinstance(item, Path):
            hashed.update(item if isinstance(item, bytes) else ascii(item).encode())
            continue
        for path in sorted(item.rglob("*")) if item.is_dir() else [item]:
            if path == item or (path.is_file() and not path.name.endswith(UNHASHED)):
                with path.open("rb") as file:
                    while block := file.read(1 << 20):
                        hashed.update(block)
    return hashed.hexdigest()


def stamp(*files: Path) -> Stamp:
    """Return each file's mtime, size and inode, a cheaper check for changes than `digest`."""
    with suppress(OSError):  # a file that is gone
        return [(s.st_mtime_ns, s.st_size, s.st_ino) for s in map(os.stat, files)]
    return []


@cache
def code_digest() -> str:
    """Return a hash of Vihje's code, data tables and packaged `model.json` files."""
    walk = sorted(os.walk(Path(__file__).parent, followlinks=True))  # thrice as quick as `rglob`
    files = ((folder, name) for folder, _, names in walk for name in sorted(names))
    return digest(*(Path(*f) for f in files if f[1].endswith((".py", ".tsv", "model.json"))))


def cached(
    name: str, build: Callable[[Path], object], *inputs: object, of_model: bool = False
) -> Path:
    """Return the cache folder for these inputs, calling `build` to fill it if it is missing.

    If several processes start together, only one builds it. An `of_model` entry belongs to one
    model, and `temporary_models` removes it.
    """
    root = Path(os.environ.get("VIHJE_CACHE") or user_cache_path("vihje"))
    folder = root / f"{name.replace('/', '-')}.{digest(*inputs)}"
    if not folder.exists():
        from filelock import FileLock

        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                partial = Path(f"{folder}.partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                build(partial)
                partial.rename(folder)
                _model_entries.extend([folder] if of_model else [])
                _remove_stale(folder)
    with suppress(OSError):  # the cache may be read-only
        os.utime(folder)
    return folder


def _remove_stale(newest: Path) -> None:
    """Remove entries unused for a month, and older versions of `newest` unused for a day.

    A process keeps what it has mapped, and builds again whatever else it finds gone.
    """
    for folder in set(newest.parent.glob(f"*.{'[0-9a-f]' * 32}")) - {newest}:
        days = 1 if folder.stem == newest.stem else 30
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > days * DAY:
                _remove(folder)


def _remove(folder: Path) -> None:
    with suppress(OSError):  # Windows will not rename what a process has open
        shutil.rmtree(folder.rename(f"{folder}.old"))
        Path(f"{folder}.lock").unlink(missing_ok=True)


@contextmanager
def temporary_models() -> Iterator[None]:
    """On exit, remove the cache entries that were built for models inside the block."""
    earlier = len(_model_entries)
    try:
        yield
    finally:
        while len(_model_entries) > earlier:
            _remove(_model_entries.pop())
