"""`read`: from paths to documents, each file by the reader of its suffix."""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from vihje.document import Document
from vihje.errors import VihjeError, problem
from vihje.formats import datasets, marc, parquet, texts, web, word
from vihje.formats.decoding import STDIN, File, read_lines, suffix
from vihje.formats.records import Columns, InputFile, unreadable
from vihje.formats.tables import TABLES

log = logging.getLogger(__name__)

Reader = Callable[[InputFile], Iterator[Document]]
DOCUMENTS: dict[str, Reader] = {
    ".txt": texts.read_plain,
    **dict.fromkeys([".md", ".markdown"], texts.read_markdown),
    **dict.fromkeys([".html", ".htm", ".xhtml"], web.read_html),
    ".pdf": texts.read_pdf,
    ".docx": word.read_docx,
}
DATASETS: dict[str, Reader] = {
    **dict.fromkeys(TABLES, datasets.read_table),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], datasets.read_json),
    ".parquet": parquet.read_parquet,
    **dict.fromkeys([".rss", ".atom"], web.read_feed),
    **dict.fromkeys([".mrc", ".marc", ".iso2709", ".marcxml"], marc.read_marc),
    ".xml": marc.read_xml,
}
READERS = DOCUMENTS | DATASETS
JSON = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*"[^"]*"\s*[,\]]')
Part = Document | InputFile  # a source here is a file of one document, which is yet to be read


@dataclass
class DocumentStream(Iterator[Document]):
    """Documents as they are read. One who takes the `parts` instead can read files in parallel."""

    names: Sequence[File]
    columns: Columns
    parts: Iterator[Part]

    def __next__(self) -> Document:
        return read_part(next(self.parts))

    def files(self) -> Iterator[Path]:
        """Those that are read, found afresh."""
        for path in (Path(name) for name in self.names if name != "-"):
            found = (file for file in _walk(path, set()) if suffix(file) in READERS)
            yield from found if path.is_dir() else [path]


def read(*given: File | Iterable[File], columns: Columns | None = None) -> DocumentStream:
    """Stream the documents of files, folders and standard input (`"-"`), in order.

    One that cannot be read has no text and says why in `error`. A `VihjeError` is raised for a
    path that does not exist, and for a dataset of which nothing can be read if it is all there is.
    """
    sources = [s for one in given for s in ([one] if isinstance(one, str | os.PathLike) else one)]
    paths = [Path(source) for source in sources if source != "-"]
    for path in paths:
        if not path.exists():
            raise problem(path, "there is no such file or folder", "Check the path.")
    root, columns = _common_folder(paths), columns or Columns()
    found = chain.from_iterable(_sources(name, root, columns) for name in sources)
    if len(sources) == 1 and not Path(sources[0]).is_dir() and suffix(sources[0]) not in DOCUMENTS:
        return DocumentStream(sources, columns, chain.from_iterable(map(_alone, found)))
    return DocumentStream(sources, columns, chain.from_iterable(map(_parts, found)))


def read_part(part: Part) -> Document:
    return part if isinstance(part, Document) else next(_guarded(_open(part), part))


def _parts(source: InputFile) -> Iterable[Part]:
    return [source] if suffix(source.path) in DOCUMENTS else _guarded(_open(source), source)


def _guarded(documents: Iterator[Document], source: InputFile) -> Iterator[Document]:
    try:
        yield from documents
    except VihjeError as error:
        yield unreadable(error, source.name)


def _open(source: InputFile) -> Iterator[Document]:
    return READERS.get(suffix(source.path), _read_unknown)(source)


def _alone(source: InputFile) -> Iterator[Document]:
    """A mistyped column or a wrong file stops the run, which leaves earlier results in place."""
    documents = _open(source)
    yield from islice(documents, 1)
    yield from _guarded(documents, source)


def _read_unknown(source: InputFile) -> Iterator[Document]:
    """Standard input, or a file with no telling suffix, holds JSON or else one text."""
    lines = read_lines(source.path, lenient=True)
    head: list[str] = []
    for line in lines:
        head.append(line)
        if len(line.strip()) > 1:
            break
    start = "".join(head)
    if JSON.match(start):
        yield from datasets.read_json(source, chain(head, lines))
    elif "\0" in start or start.startswith(("{\\rtf", "%PDF")):
        remedy = f"Give a file that ends in one of {' '.join(READERS)}."
        raise problem(source.path, "this is not plain text", remedy)
    elif source.columns.text:
        remedy = "Give a table as a file that ends in .csv, .tsv or .xlsx."
        raise problem(source.path, "--text-column was given, but this is not JSON", remedy)
    elif head:
        yield Document(datasets.joined(source, chain(head, lines)), source.name)


def _common_folder(paths: Sequence[Path]) -> Path | None:
    """Ids are paths from here: short, yet different for files with the same name."""
    with suppress(ValueError):  # there are no paths, or they are on different drives
        folders = (path if path.is_dir() else path.parent for path in map(_absolute, paths))
        return Path(os.path.commonpath(list(folders)))
    return None


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))  # links are not followed: their names matter


def _sources(name: File, root: Path | None, columns: Columns) -> Iterator[InputFile]:
    if name == "-":
        yield InputFile(STDIN, "stdin", columns)
        return
    for path in _folder(Path(name)) if Path(name).is_dir() else [Path(name)]:
        yield InputFile(
            path, (_absolute(path).relative_to(root) if root else path).as_posix(), columns
        )


def _folder(folder: Path) -> Iterator[Path]:
    skipped: Counter[str] = Counter()
    found = False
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
    """Files by name, but for hidden ones, Office's lock files, gold and saved pages' parts."""
    seen.add(folder.resolve())
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    except OSError:
        yield folder  # reading it as a file gives the error, and the rest go on
        return
    pages = {f"{path.stem}_files" for path in paths if suffix(path) in (".html", ".htm")}
    gold = {g for path in paths if suffix(path) == ".txt" for g in texts.gold_files(path)}
    for path in paths:
        if not path.is_dir():
            if path not in gold:
                yield path
        elif path.name not in pages and path.resolve() not in seen:
            yield from _walk(path, seen)


Reading, opened = DocumentStream, read_part  # alias
