"""Models that are named by their Hugging Face repository."""

import os
import re
from contextlib import suppress
from os import PathLike
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_data_path

from vihje.errors import problem

REPOSITORY = re.compile(r"(?P<repository>(?P<owner>\w[\w-]*)/\w[\w.-]*)(@(?P<revision>\S+))?", re.A)
SUFFIX = re.compile(r"\.[a-z]{2,7}$", re.I)


def locate(name: str | PathLike[str]) -> str:
    """The folder of `owner/name` or `owner/name@revision`, which is downloaded on first use.

    Any other name comes back as it is. So does a mistyped path, which must not reach the network:
    one that begins with a folder that exists, or that ends like a file.
    """
    match = REPOSITORY.fullmatch(name) if isinstance(name, str) else None
    if not match or os.path.exists(match["owner"]) or SUFFIX.search(match["repository"]):  # noqa: PTH110
        return os.fspath(name)
    from httpx import HTTPError
    from huggingface_hub import snapshot_download

    repository, revision = match["repository"], match["revision"]
    with suppress(OSError):  # it has not been downloaded yet
        return snapshot_download(repository, revision=revision, local_files_only=True)
    try:
        return snapshot_download(repository, revision=revision)
    except (OSError, ValueError, HTTPError) as error:
        cause = "there is no such folder, and no such model could be fetched from Hugging Face"
        raise problem(name, cause, "Check the name and the connection.") from error


def data_folder(name: str) -> Path:
    """The user's own folder for a packaged or downloaded model, which an upgrade leaves alone."""
    root = Path(os.environ.get("VIHJE_DATA") or user_data_path("vihje"))
    return root / "models" / quote(name.partition("@")[0], safe="", errors="replace")
