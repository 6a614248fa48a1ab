"""Files as bytes, text or lines: gzipped or not, in the encodings that people save."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO, cast

from vihje.errors import VihjeError, problem


class StandardInput(str):
    """Stands where a path would, and reads well in a message."""


STDIN = StandardInput("standard input")
LIMIT = 500_000_000  # bytes that are held at once: a line, or a file that cannot be streamed
HEAD = 200_000  # bytes that tell the encoding
ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1257"
File = str | PathLike[str]


def suffix(path: File) -> str:
    """The suffix that tells the format: `.tsv` for `BOOKS.TSV.GZ`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: File) -> Iterator[BinaryIO]:
    try:
        with ExitStack() as stack:
            stream = (
                sys.stdin.buffer if path is STDIN else stack.enter_context(Path(path).open("rb"))
            )
            if Path(path).suffix.lower() == ".gz":
                stream = cast(BinaryIO, stack.enter_context(gzip.open(stream)))
            yield stream
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        remedy = "Copy or compress it again."
        raise problem(path, "the gzip data is broken or cut short", remedy) from error
    except OSError as error:
        remedy = "Check the path and your rights to it."
        raise problem(path, error.strerror or str(error), remedy) from error


def read_bytes(path: File) -> bytes:
    data = io.BytesIO()
    with open_bytes(path) as stream:
        while data.write(stream.read(1 << 20)):
            if data.tell() > LIMIT:
                raise too_large(path)
    return data.getvalue()


def read_lines(path: File) -> Iterator[str]:
    """The lines of a file, streamed, each with the line end that it has."""
    with open_bytes(path) as stream:
        buffered = io.BufferedReader(cast(io.RawIOBase, stream), HEAD)
        text = io.TextIOWrapper(buffered, _encoding(path, buffered.peek()), newline="")
        number = 1
        try:
            while line := text.readline(LIMIT + 1):
                if len(line) > LIMIT:
                    raise too_large(path, f"line {number}")
                yield line
                number += 1
        except UnicodeDecodeError as error:
            raise _mixed(path, error, number) from error
        finally:
            if not stream.closed:
                text.detach().detach()  # standard input is not ours to close


def read_text(path: File) -> str:
    """The whole text, with its line ends as they are."""
    data = read_bytes(path)
    try:
        return data.decode(_encoding(path, data))
    except UnicodeDecodeError as error:
        raise _mixed(path, error) from error


def too_large(path: File, place: str = "") -> VihjeError:
    cause = f"it is larger than {LIMIT // 1_000_000} MB"
    return problem(path, cause, "Split it, or give it as JSONL or CSV, which are streamed.", place)


def _encoding(path: File, head: bytes) -> str:
    import chardet

    found = chardet.detect(head, include_encodings=ENCODINGS, no_match_encoding="utf-8")["encoding"]
    if not found:
        remedy = "Give its text as .txt, or name it with its own suffix, such as .pdf or .docx."
        raise problem(path, "this is not plain text", remedy)
    return "utf-8" if found == "ascii" else found  # other letters may still follow


def _mixed(path: File, error: UnicodeDecodeError, line: int = 1) -> VihjeError:
    line += error.object.count(b"\n", 0, error.start)
    remedy = "Save the file with the encoding UTF-8 (in Excel, as 'CSV UTF-8' or xlsx)."
    return problem(path, "the text is not in UTF-8 like the rest", remedy, f"line {line}")
