"""Lines of CSV or TSV as cells, in each of the dialects that people save."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vihje.errors import problem
from vihje.formats.decoding import LIMIT, File

Row = tuple[int, list[str]]  # the number of the line that it starts on, and its cells

csv.field_size_limit(LIMIT)  # the default is shorter than a thesis


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoted: bool = True
    spaced: bool = False  # a space follows each separator

    def split(self, lines: Iterable[str], path: File) -> Iterator[Row]:
        numbered = enumerate(lines, 1)
        again: deque[tuple[int, str]] = deque()
        taken: list[tuple[int, str]] = []

        def feed() -> Iterator[str]:
            while item := again.popleft() if again else next(numbered, None):
                taken.append(item)
                yield item[1]

        while self.quoted:
            rows = csv.reader(
                feed(), delimiter=self.separator, skipinitialspace=self.spaced, strict=True
            )
            try:
                for cells in rows:
                    yield taken[0][0], cells
                    taken.clear()
                return
            except csv.Error as error:
                (number, line), *rest = taken
                if rest and self.separator != "\t":
                    remedy = 'Close it, and write a quote inside a cell as "".'
                    cause = "a quote opens a cell and is never closed"
                    raise problem(path, cause, remedy, f"line {number}") from error
                # The quote is part of the text, as in a title that starts with a quotation.
                yield number, line.rstrip("\r\n").split(self.separator)
                again.extendleft(reversed(rest))
                taken.clear()
        for number, line in numbered:
            yield number, line.rstrip("\r\n").split(self.separator)


ONE_COLUMN = Dialect("\x1f")  # no separator, so that commas and semicolons are text
ANNIF = Dialect("\t", quoted=False)
DIALECTS = [
    ONE_COLUMN,
    *map(Dialect, "\t,;|"),
    *(Dialect(separator, spaced=True) for separator in ",;"),
]
