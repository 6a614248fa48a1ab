"""Lines of CSV or TSV as cells, in each of the dialects that people save."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vihje.errors import VihjeError, problem
from vihje.formats.decoding import TEXT_LIMIT, UNREADABLE, File, undecodable

Row = tuple[int, list[str]]  # the number of the line that it starts on, and its cells
UNCLOSED = "a quote opens a cell and is never closed", 'Close it. A quote in a cell is written "".'

csv.field_size_limit(TEXT_LIMIT)  # the default is shorter than a thesis


class BrokenRow(list[str]):
    """A row that could not be parsed: a best guess at its cells, and the error."""

    def __init__(self, cells: list[str], error: VihjeError) -> None:
        super().__init__(cells)
        self.error = error


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True
    spaced: bool = False  # a space follows each separator

    def split(self, lines: Iterable[str], path: File) -> Iterator[Row]:
        """Yield the rows. After a broken row, rows of the wrong width count as its fragments."""
        width, fault = 0, None
        for number, cells in self._rows(lines, path):
            if isinstance(cells, BrokenRow):
                fault = cells.error
            elif UNREADABLE in "".join(cells):
                cells = BrokenRow(cells, undecodable(path, number))
            elif fault and width and len(cells) != width:
                cells = BrokenRow(cells, fault)
            elif cells:
                width, fault = len(cells), None
            yield number, cells

    def _rows(self, lines: Iterable[str], path: File) -> Iterator[Row]:
        numbered = enumerate(lines, 1)
        pushed_back: deque[tuple[int, str]] = deque()
        taken: list[tuple[int, str]] = []

        def feed() -> Iterator[str]:
            while item := pushed_back.popleft() if pushed_back else next(numbered, None):
                taken.append(item)
                yield item[1]

        while self.quoted:
            rows = csv.reader(
                feed(), delimiter=self.separator, skipinitialspace=self.spaced, strict=True
            )
            try:
                for cells in rows:
                    if len(taken) > 1 and self._are_rows([line for _, line in taken], len(cells)):
                        raise csv.Error
                    yield taken[0][0], cells
                    taken.clear()
                return
            except csv.Error:
                # The quote may be part of the text, as in a title that starts with a quotation.
                (number, line), *rest = taken
                cells = line.rstrip("\r\n").split(self.separator)
                if rest and self.separator != "\t":
                    cells = BrokenRow(cells, problem(path, *UNCLOSED, f"line {number}", code="row"))
                yield number, cells
                pushed_back.extendleft(reversed(rest))
                taken.clear()
        for number, line in numbered:
            yield number, line.rstrip("\r\n").split(self.separator)

    def _are_rows(self, lines: list[str], width: int) -> bool:
        """Return whether two stray quotes have joined several real rows into one.

        Each line then has a full set of separators. One followed by a space counts as prose.
        """
        counts = (line.count(self.separator) - line.count(f"{self.separator} ") for line in lines)
        if width == 1 or any(count != width - 1 for count in counts):
            return False
        firsts = (line.partition(self.separator)[0] for line in lines)  # such as ids
        return len({any(map(str.isdigit, cell)) for cell in firsts}) == 1


ANNIF, TABS = Dialect("\t", quoted=False), Dialect("\t")
# The first has no separator: in a table of one column, commas and semicolons are text.
DIALECTS = [*map(Dialect, "\x1f\t,;|"), Dialect(",", spaced=True), Dialect(";", spaced=True)]
