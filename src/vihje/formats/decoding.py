"""Files as bytes, text or lines: gzipped or not, in the encodings that people save."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import BinaryIO, cast

from vihje.errors import VihjeError, problem


class StandardInput(str):
    """Stands where a path would, and reads well in a message."""


STDIN = StandardInput("standard input")
LIMIT = 500_000_000  # bytes of a file that cannot be streamed
LINE_LIMIT = 200_000_000  # characters of a line, which in JSON may be a whole collection
TEXT_LIMIT = 50_000_000  # of one document: a text file, a page or a table's row
HEAD = 200_000  # bytes that tell the encoding
CODE_PAGES = "cp1252", "cp1257", "mac-roman", "cp850"  # the last two are Excel's other CSVs
ENCODINGS = "ascii", "utf-8", "utf-8-sig", "utf-16", *CODE_PAGES
UTF8 = re.compile("ä|ö|å|õ|ü".encode())  # a code page would garble these, so such text is refused
UNREADABLE = "\udcff"  # no encoding gives this
File = str | PathLike[str]

codecs.register_error("vihje-mark", lambda error: (UNREADABLE, cast(UnicodeDecodeError, error).end))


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


def read_bytes(path: File, limit: int = LIMIT) -> bytes:
    data = io.BytesIO()
    with open_bytes(path) as stream:
        while data.write(stream.read(1 << 20)):
            if data.tell() > limit:
                raise too_large(path, limit=limit)
    return data.getvalue()


def read_lines(path: File, limit: int = LINE_LIMIT, *, lenient: bool = False) -> Iterator[str]:
    """The lines of a file, streamed, each with the line end that it has.

    A line in another encoding is an error. If `lenient`, it comes with `UNREADABLE` in it instead.
    """
    with open_bytes(path) as stream:
        buffered = io.BufferedReader(cast(io.RawIOBase, stream), HEAD)
        encoding = _encoding(path, buffered.peek())
        text = io.TextIOWrapper(buffered, encoding, "vihje-mark", newline="")
        try:
            for number, line in enumerate(iter(partial(text.readline, limit + 1), ""), 1):
                if len(line) > limit:
                    raise too_large(path, f"line {number}", limit)
                if encoding in CODE_PAGES and UTF8.search(line.encode(encoding, "ignore")):
                    line = UNREADABLE + line
                if UNREADABLE in line and not lenient:
                    raise mixed(path, number)
                yield line
        finally:
            if not stream.closed:
                text.detach().detach()  # standard input is not ours to close


def read_text(path: File, limit: int = LIMIT) -> str:
    """The whole text, with its line ends as they are."""
    data = read_bytes(path, limit)
    return _decoded(path, data, _encoding(path, data))


def too_large(path: File, place: str = "", limit: int = LIMIT) -> VihjeError:
    cause = f"it is larger than {limit // 1_000_000} MB"
    return problem(path, cause, "Split it. JSONL and CSV may have any number of lines.", place)


def mixed(path: File, line: int) -> VihjeError:
    cause = "a character is damaged, or in another encoding than the rest"
    remedy = "Mend it, and save the file as UTF-8 (in Excel, as 'CSV UTF-8' or xlsx)."
    return problem(path, cause, remedy, f"line {line}")


def _encoding(path: File, data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        compat_names=False,
        include_encodings=ENCODINGS,
        no_match_encoding="utf-8",
    )["encoding"]
    if not found:
        remedy = "Give its text as .txt, or name it with its own suffix, such as .pdf or .docx."
        raise problem(path, "this is not plain text", remedy)
    if found in CODE_PAGES and UTF8.search(data):
        _decoded(path, data, "utf-8")  # names the byte that made chardet rule it out
    return "utf-8" if found == "ascii" else found  # other letters may still follow


def _decoded(path: File, data: bytes, encoding: str) -> str:
    text = data.decode(encoding, "vihje-mark")
    if UNREADABLE in text:
        raise mixed(path, text.count("\n", 0, text.index(UNREADABLE)) + 1)
    return text
