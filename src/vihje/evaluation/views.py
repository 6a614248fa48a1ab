"""A result as text for a terminal, and as one self-contained HTML page."""

from collections.abc import Callable, Iterator
from pathlib import Path
from textwrap import wrap

from jinja2 import Environment, FileSystemLoader

from vihje.evaluation.result import Result, Table, caption, format_cell, value_of
from vihje.text.normalise import printable

WIDTH = 100


def as_text(result: Result) -> str:
    rows = {caption(key): {"score": estimate} for key, estimate in result.metrics.items()}
    lines = [result.title, result.summary, "", *list(_lines(Table("", "", rows)))[1:]]
    for table in result.tables:
        if table.in_text and table.rows:
            lines += ["", table.title, *_lines(table), *_wrapped(table.finding, table.note)]
        elif table.facts:
            lines += ["", table.title, *_wrapped(table.finding)]
    return "\n".join(map(printable, lines))


def as_html(result: Result) -> str:
    jinja = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        finalize=lambda value: round(value, 2) if isinstance(value, float) else value,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.globals |= {"caption": caption, "format_cell": format_cell, "value_of": value_of}
    return jinja.get_template("report.html").render(result=result)


def _wrapped(*paragraphs: str) -> list[str]:
    return [line for text in paragraphs for line in wrap(text, WIDTH, break_on_hyphens=False)]


def _lines(table: Table) -> Iterator[str]:
    """Columns that do not fit beside the others go on below them."""
    names = _padded([caption(table.heading), *table.rows], str.ljust)
    lines = names
    for key, heading in table.columns.items():
        cells = (format_cell(row[key], key) for row in table.rows.values())
        texts = [f"{value} ({bounds})" if bounds else value for value, bounds in cells]
        column = _padded([heading, *texts], str.ljust if table.has_words(key) else str.rjust)
        if lines is not names and len(lines[0] + column[0]) > WIDTH:
            yield from [*map(str.rstrip, lines), ""]
            lines = names
        lines = [line + cell for line, cell in zip(lines, column, strict=True)]
    yield from map(str.rstrip, lines)


def _padded(cells: list[str], align: Callable[[str, int], str]) -> list[str]:
    width = max(map(len, cells))
    return [f"  {align(cell, width)}" for cell in cells]
