"""What an evaluation or a comparison found, as data that every view can show."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


Cell = Estimate | float | int | str | None


@dataclass(frozen=True)
class Table:
    """Named rows with the same columns.

    Bars and lines draw the columns of scores (floats and estimates); a matrix draws counts.
    """

    title: str
    heading: str  # what the rows are
    rows: Mapping[str, Mapping[str, Cell]]
    plot: Literal["bars", "lines", "matrix"] | None = None
    note: str = ""
    in_text: bool = True  # whether it is small enough for a terminal

    @property
    def columns(self) -> dict[str, str]:
        """Each column's key, and its caption. A matrix is headed by the user's own labels."""
        keys = next(iter(self.rows.values()), {})
        return {key: key if self.plot == "matrix" else caption(key) for key in keys}


@dataclass(frozen=True)
class Result:
    title: str
    summary: str
    facts: Mapping[str, Any]
    metrics: Mapping[str, Estimate]
    tables: list[Table]

    def to_record(self) -> dict[str, Any]:
        """JSON with the metrics at the top level, and each table under its title."""
        tables = {
            re.sub(r"\W+", "_", table.title.lower()): {
                name: _record(row) for name, row in table.rows.items()
            }
            for table in self.tables
        }
        return {**_record(self.metrics), **self.facts, **tables}


def caption(key: str) -> str:
    """`f1_at_5` is shown as `F1@5`."""
    words = key.replace("_at_", "@").replace("_", " ")
    return re.sub(r"\b(f1|ndcg)\b|^\w", lambda match: match[0].upper(), words)


def shown(cell: Cell) -> tuple[str, str]:
    """A cell's value and its interval, if it has one, as text."""
    match cell:
        case Estimate(value, low, high):
            return f"{value:.3f}", f"{low:.3f}{' to ' if low < 0 else '–'}{high:.3f}"
        case float():
            return f"{cell:.3f}", ""
        case int():
            return f"{cell:,}", ""
    return cell or "", ""


def _record(row: Mapping[str, Cell]) -> dict[str, Any]:
    def plain(cell: Cell) -> Cell:
        value = cell.value if isinstance(cell, Estimate) else cell
        return round(value, 4) if isinstance(value, float) else value

    intervals = {
        key: [plain(cell.low), plain(cell.high)]
        for key, cell in row.items()
        if isinstance(cell, Estimate)
    }
    values = {key: plain(cell) for key, cell in row.items()}
    return {**values, "intervals": intervals} if intervals else values
