"""What an evaluation or a comparison found, as data that every view can show."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

DECIMALS = {"suggestions": 1, "training_seconds": 1, "threshold": 2, "credit": 2}  # scores have 3


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float


Quotes = list[tuple[str, str]]  # pieces of documents, each with a line on its source
Cell = Estimate | float | int | str | Quotes | None


@dataclass(frozen=True)
class Table:
    """Named rows with the same columns."""

    title: str
    heading: str  # the heading of the rows' names
    rows: Mapping[str, Mapping[str, Cell]]
    plot: Literal["bars", "lines", "matrix"] | None = None
    note: str = ""
    in_text: bool = True  # whether it is small enough for a terminal
    finding: str = ""  # the table's conclusion, in a sentence
    facts: Mapping[str, Cell] = field(default_factory=dict)  # for the top level of the JSON
    labels: Mapping[str, str] = field(default_factory=dict)  # for rows that are named by URIs

    @property
    def key(self) -> str:
        return re.sub(r"\W+", "_", self.title.lower())

    @property
    def columns(self) -> dict[str, str]:
        """Each column's key, and its caption. A matrix is headed by the user's own labels."""
        keys = next(iter(self.rows.values()), {})
        return {key: key if self.plot == "matrix" else caption(key) for key in keys}

    @property
    def series(self) -> list[str]:
        """The columns to plot: the first three that hold scores."""
        first = next(iter(self.rows.values()))
        return [key for key, cell in first.items() if isinstance(cell, Estimate | float)][:3]

    def has_words(self, column: str) -> bool:
        return any(isinstance(row[column], str | list) for row in self.rows.values())

    def to_record(self) -> dict[str, Any]:
        return {
            name: _record({"label": self.labels[name], **row} if self.labels else row)
            for name, row in self.rows.items()
        }


@dataclass(frozen=True)
class Result:
    """The scores of an evaluation or a comparison. `metrics` has each one with its interval."""

    title: str
    summary: str
    facts: Mapping[str, Any]
    metrics: Mapping[str, Estimate]
    tables: list[Table]
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the metrics, in plain words
    warnings: Sequence[str] = ()

    def to_record(self) -> dict[str, Any]:
        """JSON with the metrics at the top level, and each table under its title."""
        facts = {name: fact for table in self.tables for name, fact in table.facts.items()}
        tables = {table.key: table.to_record() for table in self.tables}
        return {**_record(self.metrics), **_record(facts), **self.facts, **tables}


def caption(key: str) -> str:
    """`f1_at_5` is shown as `F1@5`."""
    words = key.replace("_at_", "@").replace("_", " ")
    return re.sub(r"\b(f1|ndcg)\b|^\w", lambda match: match[0].upper(), words)


def format_cell(cell: Cell, column: str = "") -> tuple[str, str]:
    """A cell's value and its interval, if it has one, as text."""
    match cell:
        case Estimate(value, low, high):
            return f"{value:.3f}", f"{low:.3f}{' to ' if low < 0 else '–'}{high:.3f}"
        case float():
            return f"{cell:.{DECIMALS.get(column, 3)}f}", ""
        case int():
            return f"{cell:,}", ""
        case list():
            return " ".join(quote for quote, _ in cell), ""
    return cell or "", ""


def value_of(cell: Cell) -> Cell:
    return cell.value if isinstance(cell, Estimate) else cell


def _record(row: Mapping[str, Cell]) -> dict[str, Any]:
    def rounded(cell: Cell) -> Cell:
        return round(cell, 4) if isinstance(cell, float) else cell

    intervals = {
        key: [rounded(cell.low), rounded(cell.high)]
        for key, cell in row.items()
        if isinstance(cell, Estimate)
    }
    values = {key: rounded(value_of(cell)) for key, cell in row.items()}
    return {**values, "intervals": intervals} if intervals else values
