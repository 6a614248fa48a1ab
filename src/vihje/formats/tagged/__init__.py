"""Text with its names marked: IOB2/CoNLL, CoNLL-U, brat standoff and EstNER's JSON."""

from collections.abc import Iterator
from pathlib import Path

from vihje.document import Document
from vihje.formats.decoding import File, suffix
from vihje.formats.tagged import brat, conllu, estner, iob

WRITERS = {"iob2": iob.write, "brat": brat.write}


def read_tagged(path: File) -> Iterator[Document] | None:
    """The documents of a file or a folder, or None if it is in none of these formats."""
    path = Path(path)
    if path.is_dir():
        return brat.read_folder(path) if brat.annotations_in(path) else None
    if not path.is_file():
        return None
    match suffix(path):
        case ".ann":
            return iter([brat.read(path, path.stem)])
        case ".txt" if path.with_suffix(".ann").is_file():
            return iter([brat.read(path.with_suffix(".ann"), path.stem)])
        case ".conllu":
            return conllu.read(path)
        case ".json":
            return estner.read(path) if estner.is_estner(path) else None
        case kind if kind in iob.SUFFIXES or (kind in iob.SHARED_SUFFIXES and iob.separator(path)):
            return iob.read(path)
    return None
