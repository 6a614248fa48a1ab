"""The server's archive file, as each project sees it."""

from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Depends, Request

from vihje.archive import Archive
from vihje.server.projects import Project, ProjectParameter


class Storage:
    """The file is made at the first write, so a server that only analyses leaves none behind."""

    def __init__(self, path: str) -> None:
        self._path, self._open = Path(path), cache(lambda: Archive(path, create=True))
        if self._path.exists():
            self._open()  # so that a wrong file stops the server at the start

    def of(self, project: str, create: bool = False) -> Archive:
        if not self._path.exists():
            if not create:
                return self._empty
            self._open.cache_clear()
        return self._open().of(project)

    def prepare(self, project: Project) -> None:
        """Load the facets and catch up with the decisions now, so that no request waits."""
        if self._path.exists():
            archive = self.of(project.name)
            archive.search("uutiset", limit=1)
            project.learn_decisions(archive)

    @cached_property
    def _empty(self) -> Archive:
        self._folder = TemporaryDirectory()
        return Archive(Path(self._folder.name, "empty"), create=True)


def archive_of(request: Request, project: ProjectParameter) -> Archive:
    storage: Storage = request.app.state.storage
    return storage.of(project.name)


ArchiveParameter = Annotated[Archive, Depends(archive_of)]
