"""Text with its names marked: IOB2/CoNLL, CoNLL-U, brat standoff and EstNER's JSON."""

import re
from collections.abc import Iterator
from pathlib import Path

from vihje.document import Document
from vihje.formats.decoding import File, read_head, suffix
from vihje.formats.tagged import brat, iob
from vihje.formats.tagged.sentences import read_conllu, read_estner

WRITERS = {"iob2": iob.write, "brat": brat.write}


def read_tagged(path: File) -> Iterator[Document] | None:
    """The documents of a file or a folder, or None if it is in none of these formats."""
    path = Path(path)
    if path.is_dir():
        # A text with no `.ann` has not been annotated, and is left out.
        files = sorted(file for file in path.rglob("[!.]*.ann") if file.is_file())
        ids = (file.relative_to(path).with_suffix("").as_posix() for file in files)
        return map(brat.read, files, ids) if files else None
    if not path.is_file():
        return None
    match suffix(path):
        case ".ann" | ".txt" if path.with_suffix(".ann").is_file():
            return iter([brat.read(path.with_suffix(".ann"), path.stem)])
        case ".conllu":
            return read_conllu(path)
        case ".json" if re.search(r'(?s)"sentences".*"ner_1"\s*:', read_head(path)[:4096]):
            return read_estner(path)
        case kind if kind in iob.SUFFIXES or (kind in iob.SHARED_SUFFIXES and iob.separator(path)):
            return iob.read(path)
    return None
