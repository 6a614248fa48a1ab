"""Things that are built once on a machine, and the two ways to tell that their inputs changed."""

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
# A model's card names its folder of arrays afresh at each saving, and so stands for them.
UNREAD = ".npy", ".pyc", ".lock", "-shm"
Stamp = list[tuple[int, int, int]]
_of_models: list[Path] = []  # what this process has built for one model alone


def digest(*inputs: object) -> str:
    """A hash of contents. A `Path` stands for what is in that file or folder, wherever it lies."""
    hashed = xxh3_128()
    for item in inputs:
        if not isinstance(item, Path):
            hashed.update(item if isinstance(item, bytes) else ascii(item).encode())
            continue
        for path in sorted(item.rglob("*")) if item.is_dir() else [item]:
            if path == item or (path.is_file() and not path.name.endswith(UNREAD)):
                with path.open("rb") as file:
                    while block := file.read(1 << 20):
                        hashed.update(block)
    return hashed.hexdigest()


def stamp(*files: Path) -> Stamp:
    """Each file's time, size and identity, for files too large or too often checked to hash."""
    with suppress(OSError):  # a file that is gone
        return [(s.st_mtime_ns, s.st_size, s.st_ino) for s in map(os.stat, files)]
    return []


@cache
def code_digest() -> str:
    """The digest of Vihje itself: its code, its tables and the cards of its packaged models."""
    walk = sorted(os.walk(Path(__file__).parent, followlinks=True))  # thrice as quick as `rglob`
    files = ((folder, name) for folder, _, names in walk for name in sorted(names))
    return digest(*(Path(*f) for f in files if f[1].endswith((".py", ".tsv", "model.json"))))


def cached(
    name: str, build: Callable[[Path], object], *inputs: object, of_model: bool = False
) -> Path:
    """The folder that `build` has filled from these inputs, as `digest` compares them.

    Of processes that start together, one builds it.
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
                _of_models.extend([folder] if of_model else [])
                _remove_stale(folder)
    with suppress(OSError):  # the cache may be read-only
        os.utime(folder)
    return folder


def _remove_stale(newest: Path) -> None:
    """Remove entries unused for a month, and earlier forms of the newest unused for a day.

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
    """Around work on models that are then thrown away: what is built for them goes too."""
    earlier = len(_of_models)
    try:
        yield
    finally:
        while len(_of_models) > earlier:
            _remove(_of_models.pop())
