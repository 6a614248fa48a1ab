"""Safe reading of zip files, including docx, xlsx and ods."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from xml.parsers.expat import ExpatError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from vihje.errors import problem
from vihje.formats.decoding import File, too_large

ERRORS = BadZipFile, zlib.error, ExpatError, EOFError, LookupError, RuntimeError, ValueError


@contextmanager
def open_zip(path: File, stream: IO[bytes], kind: str, remedy: str) -> Iterator[ZipFile]:
    """Open a zip file. A broken or missing member raises a clear error, also inside the block."""
    try:
        with ZipFile(stream) as archive:
            # Python unpacks the other methods without bound, and no office program writes them.
            if any(m.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for m in archive.infolist()):
                raise BadZipFile("it is not packed in the usual way")
            yield archive
    except ERRORS as error:
        raise problem(path, f"the {kind} cannot be read ({error})", remedy) from error


def check_size(path: File, archive: ZipFile, names: list[str], limit: int) -> None:
    """Check the stated sizes, which can be trusted because `ZipFile` never unpacks more."""
    if sum(archive.getinfo(name).file_size for name in names) > limit:
        raise too_large(path, "unpacked", limit)
