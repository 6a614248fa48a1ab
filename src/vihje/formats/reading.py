"""`read`: from paths to documents, each file by the reader of its suffix."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from os import PathLike
from os.path import commonpath, normpath, relpath
from pathlib import Path

from vihje.document import Document
from vihje.errors import VihjeError, problem
from vihje.formats.datasets import join_lines, read_json, read_table
from vihje.formats.decoding import STDIN, File, empty, read_head, suffix
from vihje.formats.dublin_core import IN_XML, read_dublin_core
from vihje.formats.parquet import read_parquet
from vihje.formats.pdf import read_pdf
from vihje.formats.records import Columns, InputFile, unreadable
from vihje.formats.tables import TABLES
from vihje.formats.texts import GOLD, gold_files, read_docx, read_markdown, read_plain, with_gold
from vihje.formats.web import read_feed, read_html
from vihje.formats.xml_records import root

log = logging.getLogger(__name__)


def read_marc(source: InputFile) -> Iterator[Document]:
    from vihje.formats.marc.reading import read_marc

    return read_marc(source)


def read_xml(source: InputFile) -> Iterator[Document]:
    outermost = root(head := read_head(source.path))
    if outermost is None or outermost in ("rss", "feed", "RDF"):
        return read_feed(source)
    return read_dublin_core(source, outermost) if IN_XML.search(head) else read_marc(source)


MARC_SUFFIXES = (".mrc", ".marc", ".iso2709", ".marcxml", ".alephseq", ".seq")
Reader = Callable[[InputFile], Iterator[Document]]
SINGLE_READERS: dict[str, Reader] = {
    ".txt": read_plain,
    **dict.fromkeys([".md", ".markdown"], read_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    ".pdf": read_pdf,
    ".docx": read_docx,
}
DATASET_READERS: dict[str, Reader] = {
    **dict.fromkeys(TABLES, read_table),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], read_json),
    ".parquet": read_parquet,
    **dict.fromkeys([".rss", ".atom"], read_feed),
    **dict.fromkeys(MARC_SUFFIXES, read_marc),
    ".xml": read_xml,
}
READERS = SINGLE_READERS | DATASET_READERS
JSON = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"[^"]*"\s*[,\]]')
Part = Document | InputFile  # a document, or a single-document file that a worker will read


@dataclass
class DocumentStream:
    """The documents in some files and folders. Each iteration reads the files again."""

    names: Sequence[File]
    columns: Columns

    def __iter__(self) -> Iterator[Document]:
        return map(read_part, self.parts)

    def __next__(self) -> Document:
        return next(self._iterator)

    @cached_property
    def _iterator(self) -> Iterator[Document]:
        return iter(self)

    @property
    def parts(self) -> Iterator[Part]:
        """The documents, except that single-document files are yielded unread, for the workers."""
        is_only_input = len(self.names) == 1 and not Path(self.names[0]).is_dir()
        for source in _input_files(self.names, self.columns):
            is_single = suffix(source.path) in SINGLE_READERS
            yield from [source] if is_single else _documents(source, is_only_input)

    def files(self) -> Iterator[Path]:
        """The files that will be read."""
        for path in (Path(name) for name in self.names if name != "-"):
            found = (file for file in _walk(path, set()) if suffix(file) in READERS)
            yield from found if path.is_dir() else [path]


def read(*given: File | Iterable[File], columns: Columns | None = None) -> DocumentStream:
    """Stream the documents of files, folders and standard input (`"-"`), in order.

    A document that cannot be read has no text and says why in `error`. A `VihjeError` is raised if
    a path does not exist, or if the only input is a dataset of which nothing can be read.
    """
    names = [s for one in given for s in ([one] if isinstance(one, str | PathLike) else one)]
    for name in names:
        if name != "-" and not Path(name).exists():
            raise problem(name, "there is no such file or folder", "Check the path.")
    return DocumentStream(names, columns or Columns())


def read_part(part: Part) -> Document:
    return part if isinstance(part, Document) else next(_documents(part))


def _documents(source: InputFile, is_only_input: bool = False) -> Iterator[Document]:
    """Read a file. A fault becomes an error record, unless the only input yields nothing."""
    path, kind, document = Path(source.path), suffix(source.path), None
    try:
        if kind in READERS and path.is_file() and not path.stat().st_size:
            raise empty(path)
        for document in READERS.get(kind, _read_unknown)(source):
            yield with_gold(document, source) if kind in SINGLE_READERS else document
    except Exception as error:  # noqa: BLE001 (whatever a parser raises, the other files go on)
        cause = f"it cannot be read ({type(error).__name__}: {error!s:.200})"
        fault = error if isinstance(error, VihjeError) else problem(path, cause, "Save it again.")
        if is_only_input and document is None:
            raise fault from error.__cause__
        yield unreadable(fault, source.name)


def _read_unknown(source: InputFile) -> Iterator[Document]:
    """Read standard input or a file with an unknown suffix, as JSON or else as one text."""
    lines, head = source.lines(), []
    for line in lines:
        head.append(line)
        if len(line.strip()) > 1:
            break
    start = "".join(head)
    if JSON.match(start):
        yield from read_json(source, chain(head, lines))
    elif start.startswith(("{\\rtf", "%PDF")):
        remedy = f"Give a file that ends in one of {' '.join(READERS)}."
        raise problem(source.path, "this is not plain text", remedy, code="unsupported")
    elif source.columns.text:
        remedy = "Give a table as a file that ends in .csv, .tsv or .xlsx."
        raise problem(source.path, "--text-column was given, but this is not JSON", remedy)
    elif head:
        yield Document(join_lines(source, chain(head, lines)), source.name)


def _input_files(names: Sequence[File], columns: Columns) -> Iterator[InputFile]:
    """Yield the files, each named by its path relative to the inputs' common folder."""
    paths = (Path(name) for name in names if name != "-")
    folders, root = [normpath((p if p.is_dir() else p.parent).absolute()) for p in paths], None
    with suppress(ValueError):  # there are no paths, or they are on different drives
        root = commonpath(folders)
    for name in names:
        if name == "-":
            yield InputFile(STDIN, "stdin", columns)
            continue
        for path in _folder(Path(name)) if Path(name).is_dir() else [Path(name)]:
            yield InputFile(path, Path(relpath(path, root) if root else path).as_posix(), columns)


def _folder(folder: Path) -> Iterator[Path]:
    skipped, found = Counter[str](), False
    for path in _walk(folder, set()):
        if suffix(path) in READERS or path.is_dir():
            found = True
            yield path
        else:
            skipped[suffix(path) or "no suffix"] += 1
    if skipped:
        kinds = ", ".join(f"{kind} ({count})" for kind, count in skipped.most_common(10))
        log.warning("%s: skipped files of kinds that are not read: %s.", folder, kinds)
    if not found:
        remedy = f"Give one with files that end in {' '.join(READERS)}."
        raise problem(folder, "the folder has no documents", remedy)


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield files by name, skipping hidden files, Office locks, gold files and `_files` folders."""
    seen.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    except OSError:
        yield folder  # reading it as a file gives the error, and the rest go on
        return
    pages = {f"{path.stem}_files" for path in paths if suffix(path) in (".html", ".htm")}
    stems = {path.stem for path in paths if path.suffix in GOLD}
    documents = (path for path in paths if path.stem in stems and suffix(path) in SINGLE_READERS)
    gold = {file for path in documents for file in gold_files(path)}
    for path in paths:
        if not path.is_dir():
            if path not in gold:
                yield path
        elif path.name not in pages and path.resolve() not in seen:
            yield from _walk(path, seen)
