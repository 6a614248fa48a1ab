"""Splits XML into records that are parsed separately, so that a broken one spoils no others."""

import re
from collections.abc import Iterator
from typing import Any

from vihje.errors import problem
from vihje.formats.decoding import read_head
from vihje.formats.records import InputFile, RecordError

MAX_RECORD_LENGTH = 20_000_000  # characters
PREFIX = r"(?:[\w.-]{1,40}:)?"
ELEMENT = re.compile(rf"<!--.*?(?:-->|$)|<{PREFIX}([A-Za-z][\w.-]*)", re.DOTALL)
NAMESPACES = re.compile(r"""(</?)[\w.-]+:|\s(?:xmlns|xsi)\b[\w:.-]*=["'][^"'<]*["'](?=[^<>]*>)""")


def root(head: str) -> str | None:
    """Return the root element's name from the start of a file, or None if it is not XML."""
    names = (match[1] for match in ELEMENT.finditer(head) if match[1])
    return next(names, None) if head.startswith("<") else None


def parse_element(data: bytes) -> Any:
    from lxml import etree

    try:
        return etree.fromstring(data)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? (line \d+|use XML_PARSE).*", "", error.msg, flags=re.DOTALL)
        raise RecordError(f"the record's XML is broken ({cause})") from error


def split_records(source: InputFile, name: str = "record") -> Iterator[tuple[bytes, str]]:
    """Yield the innermost `name` elements with their lines. An unclosed one ends at the next."""
    parts: list[str] = []
    end = re.compile(rf"</{PREFIX}{re.escape(root(read_head(source.path)) or '')}\s*>")
    bounds = re.compile(rf"(<!--|-->|<{PREFIX}{name}(?=[\s>])|</{PREFIX}{name}\s*>)")
    start = size = 0
    in_comment = is_complete = False
    for number, line in enumerate(source.lines(), 1):
        is_complete = is_complete or bool(end.search(line))
        for at, part in enumerate(bounds.split(line)):
            is_tag = at % 2 and not in_comment and "--" not in part
            if is_tag and parts:
                yield _piece([*parts, part] if part[1] == "/" else parts, start)
                parts = []
            if parts or (is_tag and part[1] != "/"):
                start, size = (start, size + len(part)) if parts else (number, 0)
                parts.append(part)
            in_comment = part == "<!--" or (in_comment and part != "-->")
            if size > MAX_RECORD_LENGTH:
                cause = f"the record is longer than {MAX_RECORD_LENGTH // 1_000_000} MB"
                raise problem(source.path, cause, "Check that it holds records.", f"line {start}")
    if parts:
        yield _piece(parts, start)
    if start and not is_complete:
        raise problem(source.path, "the file is cut short", "Export or download it again.")


def _piece(parts: list[str], line: int) -> tuple[bytes, str]:
    return NAMESPACES.sub(r"\1", "".join(parts)).encode(errors="surrogateescape"), f"line {line}"
