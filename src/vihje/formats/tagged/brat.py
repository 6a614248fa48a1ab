"""brat standoff: `a.txt` holds the text, and `a.ann` a line for each name."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from vihje.document import Document, Name
from vihje.errors import problem
from vihje.formats.decoding import read_lines, read_text

ENTITY = re.compile(r"T\S*\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)\s(.*)", re.DOTALL)


def read(path: Path, identifier: str) -> Document:
    text = read_text(path.with_suffix(".txt"))
    # Git and editors add carriage returns to a text after it was annotated.
    for candidate in text, text.replace("\r\n", "\n"):
        found = list(_entities(path, candidate))
        if all(agrees for _, agrees, _ in found):
            names = sorted({name for _, _, name in found}, key=lambda n: (n.start, n.end, n.type))
            return Document(candidate, identifier, names=names)
    number, _, name = next(line for line in found if not line[1])
    cause = f"the text has {name.text!r:.40} at these offsets"
    raise problem(path, cause, "Restore the text that was annotated.", f"line {number}")


def write(documents: Iterable[Document], folder: Path) -> None:
    """Write a pair of files for each document, numbered so that they are read back in order."""
    if folder.exists() and any(folder.iterdir()):
        raise problem(folder, "annotations here could be lost", "Choose a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    types: set[str] = set()
    for number, document in enumerate(documents, 1):
        label = re.sub(r"[^A-Za-z0-9]+", "-", str(document.id or ""))[-60:]
        stem = folder / f"{number:06}-{label}".strip("-")
        names = document.names or []
        lines = "".join(_line(at, name, document.text) for at, name in enumerate(names, 1))
        for ending, content in (".txt", document.text), (".ann", lines):
            stem.with_suffix(ending).write_bytes(content.encode(errors="replace"))
        types |= {name.type for name in names}
    sections = ["[entities]", *sorted(types), "[relations]", "[events]", "[attributes]", ""]
    (folder / "annotation.conf").write_bytes("\n".join(sections).encode())


def _entities(path: Path, text: str) -> Iterator[tuple[int, bool, Name]]:
    """Yield each entity's line number, whether its quote matches the text, and its `Name`."""
    for number, line in enumerate(read_lines(path), 1):
        if not line.startswith("T"):  # relations, attributes and notes
            continue
        if not (entity := ENTITY.fullmatch(line)):
            remedy = "Write it as: T1, a tab, TYPE START END, a tab, the name."
            raise problem(path, "this is not a brat entity", remedy, f"line {number}")
        parts = [[*map(int, part.split())] for part in entity[2].split(";")]
        quoted = " ".join(text[start:end] for start, end in parts)
        start, end = parts[0][0], parts[-1][1]
        agrees = quoted.split() == entity[3].split() and start < end <= len(text)
        yield number, agrees, Name(start, end, text[start:end], type=entity[1])


def _line(number: int, name: Name, text: str) -> str:
    """Format an entity. brat needs a separate fragment for each line that it spans."""
    parts = list(re.compile(r"[^\r\n]+").finditer(text, name.start, name.end))
    offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
    return f"T{number}\t{name.type} {offsets}\t{' '.join(part[0] for part in parts)}\n"
