"""Things that are built once on a machine, such as compiled dictionaries."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

MONTH = 30 * 86_400
_of_models: list[Path] = []  # what this process has built for one model alone


def cached(name: str, build: Callable[[Path], object], *, of_model: bool = False) -> Path:
    """The folder that `build` has filled. Of processes that start together, one builds it.

    The name must change whenever the contents would.
    """
    folder = Path(os.environ.get("VIHJE_CACHE") or user_cache_path("vihje"), name)
    if not folder.exists():
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                partial = Path(f"{folder}.partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                build(partial)
                partial.rename(folder)
                _of_models.extend([folder] if of_model else [])
    return folder


def clear_older(current: Path) -> None:
    """Remove the folders beside this one that nothing has been added to for a month.

    A process keeps what it has mapped, and builds again whatever else it finds gone.
    """
    for folder in set(current.parent.iterdir()) - {current}:
        with suppress(OSError):  # Windows will not rename what a process has open
            if time.time() - folder.stat().st_mtime > MONTH:
                shutil.rmtree(folder.rename(folder.with_suffix(".old")))


@contextmanager
def passing_models() -> Iterator[None]:
    """Around work on models that are then thrown away: what is built for them goes too."""
    earlier = len(_of_models)
    try:
        yield
    finally:
        while len(_of_models) > earlier:
            folder = _of_models.pop()
            shutil.rmtree(folder, ignore_errors=True)
            Path(f"{folder}.lock").unlink(missing_ok=True)
