"""The files of a base encoder, in a folder or on the Hugging Face hub."""

import logging
from dataclasses import dataclass
from pathlib import Path

from vihje.errors import problem

log = logging.getLogger(__name__)
WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class Source:
    """A folder, or a hub name such as `TurkuNLP/bert-base-finnish-cased-v1` or `name@revision`."""

    name: str

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_dir()

    def file(self, name: str) -> Path | None:
        """One of the encoder's files, or None if it has no such file."""
        if self.is_folder:
            return Path(self.name, name) if Path(self.name, name).is_file() else None
        return self._download(name)

    def stamp(self) -> str:
        """Tells versions apart without the network: a hub name stays what it was at first use."""
        if not self.is_folder:
            return self.name
        files = sorted(Path(self.name).resolve().iterdir())
        return repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])

    def pinned(self, weights: Path) -> str:
        """The name by which these very weights are found again."""
        if self.is_folder:
            return str(Path(self.name).resolve())
        return f"{self.name.partition('@')[0]}@{weights.parent.name}"

    def _download(self, name: str) -> Path | None:
        from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

        repository, _, revision = self.name.partition("@")
        try:
            cached = try_to_load_from_cache(repository, name, revision=revision or None)
            if cached is not None:  # the hub's cache also remembers what is not there
                return Path(cached) if isinstance(cached, str) else None
            if name == WEIGHTS:
                log.info("Downloading the encoder %s. This is done once.", repository)
            return Path(hf_hub_download(repository, name, revision=revision or None))
        except errors.RemoteEntryNotFoundError:
            return None
        except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
            cause = "this is neither a folder nor an encoder on the Hugging Face hub"
            raise problem(self.name, cause, "Check the name.") from error
        except (errors.LocalEntryNotFoundError, errors.HfHubHTTPError) as error:
            raise problem(
                repository,
                "the Hugging Face hub cannot be reached, or does not serve this encoder",
                "To work offline, set VIHJE_CACHE to a folder, run the same command once on a "
                "connected machine, and copy that folder here; or set HF_ENDPOINT to a mirror. "
                "For names, --names fast needs no download.",
            ) from error
