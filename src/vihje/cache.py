"""Things that are built once on a machine, such as compiled dictionaries."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path


def cached(name: str, build: Callable[[Path], object]) -> Path:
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
    return folder
