"""Files as bytes, text or lines, whether gzipped or not."""

import codecs
import gzip
import io
import logging
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO, cast

from vihje.errors import VihjeError, problem

log = logging.getLogger(__name__)


class StandardInput(str):
    """Stands where a path would, and reads well in a message."""


STDIN = StandardInput("standard input")
LIMIT = 500_000_000  # bytes of a file that cannot be streamed
LINE_LIMIT = 200_000_000  # characters of a line, which in JSON may be a whole collection
TEXT_LIMIT = 50_000_000  # of one document: a text file, a page or a table's row
HEAD = 200_000  # bytes of a streamed file that tell its encoding
DECLARED = re.compile(
    rb"""\s*<.*?\b(?:xml[^<>]*encoding|meta[^<>]*charset)=["']?(?!utf)([\w-]+)""", re.I | re.S
)
UNREADABLE = "\udcff"  # stands for a byte that the encoding does not have
File = str | os.PathLike[str]

# One table reads the Western and the Baltic code page of Windows. It is the Western one, with the
# Baltic š and ž in place of ð and þ. It lacks the letters that are really UTF-8 or Latvian.
WINDOWS = "windows_western_baltic"
TABLE = bytes(range(256)).decode("cp1252", "replace")
TABLE = re.sub("[\ufffdÃÂâÎîÛûŒŸ]", "\ufffe", TABLE).translate(str.maketrans("ÐÞðþ¸¿", "ŠŽšžøæ"))


def _decode(data: Any, errors: str = "strict") -> tuple[str, int]:
    return codecs.charmap_decode(data, errors, TABLE)


class _Decoder(codecs.IncrementalDecoder):
    def decode(self, data: Any, final: bool = False) -> str:
        return _decode(data, self.errors)[0]


CODEC = codecs.CodecInfo(codecs.ascii_encode, _decode, incrementaldecoder=_Decoder)
codecs.register({WINDOWS: CODEC}.get)
codecs.register_error("vihje-mark", lambda error: (UNREADABLE, cast(UnicodeDecodeError, error).end))


def suffix(path: File) -> str:
    """The suffix that tells the format: `.tsv` for `BOOKS.TSV.GZ`."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]  # noqa: PTH122 (speed)


@contextmanager
def open_bytes(path: File) -> Iterator[BinaryIO]:
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer
            if path is not STDIN:
                stream = stack.enter_context(Path(path).open("rb"))
            if os.fspath(path).lower().endswith(".gz"):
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


def read_head(path: File) -> str:
    """The ASCII characters among the first bytes, which tell formats apart."""
    with open_bytes(path) as stream:
        return stream.read(HEAD).replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def read_lines(
    path: File, limit: int = LINE_LIMIT, encoding: str | None = None, *, lenient: bool = False
) -> Iterator[str]:
    """The lines of a file, streamed, each with the line end that it has.

    A line that cannot be decoded is an error. If `lenient`, it comes with `UNREADABLE` in it.
    """
    with open_bytes(path) as stream:
        buffered = io.BufferedReader(cast(io.RawIOBase, stream), HEAD)
        head = buffered.peek()
        head = head.rpartition(b" ")[0] or head if len(head) == HEAD else head  # whole characters
        text = io.TextIOWrapper(buffered, _encoding(path, head, encoding), "vihje-mark", newline="")
        try:
            for number, line in enumerate(iter(partial(text.readline, limit + 1), ""), 1):
                if len(line) > limit:
                    raise too_large(path, f"line {number}", limit)
                if not lenient and UNREADABLE in line:
                    raise undecodable(path, number)
                yield line
        finally:
            if not stream.closed:
                text.detach().detach()  # standard input is not ours to close


def read_text(path: File, limit: int = LIMIT, encoding: str | None = None) -> str:
    """The whole text, with its line ends as they are."""
    data = read_bytes(path, limit)
    text = data.decode(_encoding(path, data, encoding), "vihje-mark")
    if UNREADABLE in text:
        raise undecodable(path, text.count("\n", 0, text.index(UNREADABLE)) + 1)
    return text


def too_large(path: File, place: str = "", limit: int = LIMIT) -> VihjeError:
    cause = f"it is larger than {limit // 1_000_000} MB"
    remedy = "Split it. JSONL and CSV may have any number of lines."
    return problem(path, cause, remedy, place, code="too-large")


def empty(path: File) -> VihjeError:
    return problem(path, "the file is empty", "Save or export it again.", code="empty")


def undecodable(path: File, line: int) -> VihjeError:
    cause = "a character is damaged, or in another encoding than the rest"
    remedy = "Save the file as UTF-8 (in Excel, as 'CSV UTF-8' or xlsx), or give --encoding."
    return problem(path, cause, remedy, f"line {line}", code="encoding")


def _encoding(path: File, data: bytes, named: str | None) -> str:
    """Unicode, unless more of the bytes fit the code page that is named, declared or usual."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data.count(0) > 3 + len(data) // 100:
        remedy = "Give its text as .txt, or name it with its own suffix, such as .pdf or .docx."
        raise problem(path, "this is not plain text", remedy, code="unsupported")
    misfits = 1 if named and data.isascii() else _misfits(data, "utf-8")  # letters may come later
    if not misfits or data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    declared = DECLARED.match(data, 0, 8192)
    name = named or (declared[1].decode() if declared else WINDOWS)
    try:  # as in a browser, Latin-1 stands for the Western code page, which adds „ ” and €
        name = "cp1252" if codecs.lookup(name).name in ("iso8859-1", "ascii") else name
        if misfits <= _misfits(data, name):
            return "utf-8"
    except (LookupError, UnicodeError) as error:
        remedy = "Give --encoding with a name such as cp1252, cp850 or mac-roman."
        raise problem(path, f"the encoding {name!r} is unknown", remedy, code="encoding") from error
    if name == WINDOWS:  # the Mac's and MS-DOS's cannot be told from it
        _note_code_page()
    return name


def _misfits(data: bytes, encoding: str) -> int:
    return data.decode(encoding, "vihje-mark").count(UNREADABLE)


@cache
def _note_code_page() -> None:
    log.info("Text that is not UTF-8 is read as Windows saves it. --encoding names another way.")
