"""Opens output files. Inputs are never overwritten, and a file appears only when it is complete."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from gzip import GzipFile
from pathlib import Path
from typing import BinaryIO, cast

from vihje.errors import problem
from vihje.formats.decoding import File
from vihje.formats.texts import gold_files


@contextmanager
def destination(path: Path | None) -> Iterator[BinaryIO]:
    """Open standard output, or a file that is replaced atomically. A `.gz` file is gzipped."""
    if path is None or is_special(path):
        sys.stdout.flush()
        with path.open("wb") if path else nullcontext(sys.stdout.buffer) as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    with writable(path):
        stream = draft.open("wb")
    try:
        with stream, GzipFile("", "wb", 6, stream) if is_gzipped(path) else stream as file:
            if target.exists():  # never expose the draft more widely than the file it replaces
                draft.chmod(target.stat().st_mode | 0o600)
            yield cast(BinaryIO, file)
    except BaseException:
        draft.unlink()
        raise
    publish(draft, path)


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def is_special(path: Path) -> bool:
    """Whether it is something like /dev/null or a pipe, which must not be replaced."""
    return path.exists() and not path.is_file()


def check_not_input(output: File | None, inputs: Iterable[File | None]) -> None:
    """Refuse an output that is an input, is inside an input folder, or contains an input."""
    if not output or output == "-":
        return
    target = Path(output).resolve()
    paths = [Path(name).resolve() for name in inputs if name and name != "-"]
    for path in paths + [other for file in paths if file.is_file() for other in _companions(file)]:
        is_same = target.exists() and path.exists() and target.samefile(path)  # in any letter case
        if is_same or target.is_relative_to(path):
            raise problem(output, "this is among the inputs", "Write the results elsewhere.")
        if path.is_relative_to(target):
            raise problem(output, "this folder holds input", "Write the results elsewhere.")


def _companions(path: Path) -> list[Path]:
    """The files that are read with this one: its gold, or the other half of brat's pair."""
    pair = [path.with_suffix(".txt"), path.with_suffix(".ann")]
    return gold_files(path) + (pair if path in pair and pair[1].exists() else [])


@contextmanager
def writable(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Name a file in a folder that exists, and check your rights to it."
        raise problem(path, f"it cannot be written ({error.strerror})", remedy) from error


def publish(draft: Path, path: Path) -> None:
    """Replace a file with its finished draft, atomically even if the power fails."""
    target = path.resolve()
    with draft.open("r+b") as stream:
        os.fsync(stream.fileno())
    try:
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:  # on Windows, while Excel has the earlier results open
        remedy = f"Close it if it is open. The results are in {draft}."
        raise problem(path, f"it cannot be replaced ({error.strerror})", remedy) from error
