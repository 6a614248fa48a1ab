"""Files as bytes, text or lines, whether gzipped or not."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import BinaryIO, cast

from vihje.errors import VihjeError, problem

File = str | os.PathLike[str]
STDIN = "standard input"  # used in place of a path, also in messages
LIMIT = 500_000_000  # bytes of a file that cannot be streamed
LINE_LIMIT = 200_000_000  # characters of a line, which in JSON may be a whole collection
TEXT_LIMIT = 50_000_000  # bytes of one document: a text file, a page or a table's row
HEAD = 200_000  # bytes that are read to detect a streamed file's encoding
DECLARED = re.compile(rb"(?is)\s*<.*?\b(?:xml|meta) [^<>]*(?:coding|charset)=.?\b(?!utf)([\w-]+)")
UNREADABLE = "\udcff"  # stands for a byte that the encoding does not have
codecs.register_error("vihje-mark", lambda error: (UNREADABLE, cast(UnicodeDecodeError, error).end))

# cp1252 can decode Estonian cp1257 text too, if ð and þ are then mapped to š and ž.
BALTIC = str.maketrans("ÐÞðþ¸¿", "ŠŽšžøæ")
# Mojibake that cp1252 makes of UTF-8, of Latvian, and of ä, ö, å, õ and ü from a Mac or MS-DOS.
GARBLED = re.compile(r"[ÃÂâÎîÛûŒŸ]|[a-zš][Š„]|[A-Za-z][Š„”›][a-z]|\w†|[yš]š|[A-Z]š(?![a-z])")


def suffix(path: File) -> str:
    """The suffix that tells the format: `.tsv` for `BOOKS.TSV.GZ`."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]  # noqa: PTH122 (speed)


@contextmanager
def open_bytes(path: File) -> Iterator[BinaryIO]:
    opener = gzip.open if os.fspath(path).lower().endswith(".gz") else open
    try:
        with nullcontext(sys.stdin.buffer) if path is STDIN else opener(path, "rb") as stream:
            yield cast(BinaryIO, stream)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise problem(path, "the gzip data is broken or cut short", "Copy it again.") from error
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
    """Return the ASCII characters at the start of a file, for detecting its format."""
    with open_bytes(path) as stream:
        return stream.read(HEAD).replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def read_text(path: File, limit: int = LIMIT, encoding: str | None = None) -> str:
    """The whole text, with its line ends as they are."""
    data = read_bytes(path, limit)
    name = _encoding(path, data, encoding)
    text = data.decode(name or "cp1252", "vihje-mark")
    if UNREADABLE in (text := text if name else _from_windows(text)):
        raise undecodable(path, text.count("\n", 0, text.index(UNREADABLE)) + 1)
    return text


def read_lines(
    path: File, limit: int = LINE_LIMIT, encoding: str | None = None, *, lenient: bool = False
) -> Iterator[str]:
    """Stream the lines, with their line ends. If `lenient`, a damaged one has `UNREADABLE`."""
    with open_bytes(path) as stream:
        buffered = io.BufferedReader(cast(io.RawIOBase, stream), HEAD)
        name = _encoding(path, buffered.peek(), encoding)
        text = io.TextIOWrapper(buffered, name or "cp1252", "vihje-mark", newline="")
        lines = iter(partial(text.readline, limit + 1), "")
        try:
            for number, line in enumerate(lines if name else map(_from_windows, lines), 1):
                if len(line) > limit:
                    raise too_large(path, f"line {number}", limit)
                if not lenient and UNREADABLE in line:
                    raise undecodable(path, number)
                yield line
        finally:
            if not stream.closed:
                text.detach().detach()  # standard input is not ours to close


def _encoding(path: File, data: bytes, named: str | None) -> str | None:
    """Return the detected Unicode encoding, or else the one named by the user or file, or None."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if data.count(0) > 3 + len(data) // 100:
        remedy = "Give its text as .txt, or name it with its own suffix, such as .pdf or .docx."
        raise problem(path, "this is not plain text", remedy, code="unsupported")
    text, size = codecs.utf_8_decode(data, "ignore", len(data) != HEAD)  # may end mid-character
    valid = len(text.encode())
    if valid - len(text) > size - valid or (size == valid and not named):  # mostly valid UTF-8
        return "utf-8-sig"
    declared = DECLARED.match(data, 0, 8192)
    name = named or (declared[1].decode() if declared else None)
    try:  # as in a browser, Latin-1 stands for the Western code page, which adds „ ” and €
        return "cp1252" if name and codecs.lookup(name).name in ("iso8859-1", "ascii") else name
    except LookupError as error:
        remedy = "Give --encoding with a name such as cp1252, cp850 or mac-roman."
        raise problem(path, f"the encoding {name!r} is unknown", remedy, code="encoding") from error


def _from_windows(text: str) -> str:
    return GARBLED.sub(UNREADABLE, text).translate(BALTIC)


def too_large(path: File, place: str = "", limit: int = LIMIT) -> VihjeError:
    cause = f"it is larger than {limit // 1_000_000} MB"
    remedy = "Split it. JSONL and CSV may have any number of lines."
    return problem(path, cause, remedy, place, code="too-large")


def empty(path: File) -> VihjeError:
    return problem(path, "the file is empty", "Save or export it again.", code="empty")


def undecodable(path: File, line: int) -> VihjeError:
    cause = "a character is damaged, or in another encoding than expected"
    remedy = "Save the file as UTF-8 (in Excel, as 'CSV UTF-8' or xlsx), or give --encoding."
    return problem(path, cause, remedy, f"line {line}", code="encoding")
