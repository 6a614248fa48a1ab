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
    """Return the local folder of `owner/name[@revision]`, downloading it on first use.

    Any other name is returned unchanged. A name that starts with an existing folder or ends in a
    file suffix counts as a path, so that a mistyped path is never sent to the network.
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
    """Return the folder for a packaged or hub model's feedback, which survives upgrades."""
    root = Path(os.environ.get("VIHJE_DATA") or user_data_path("vihje"))
    return root / "models" / quote(name.partition("@")[0], safe="", errors="replace")
