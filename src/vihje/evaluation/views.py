"""A result as text for a terminal, and as one self-contained HTML page."""

from collections.abc import Iterator
from importlib.resources import files

from jinja2 import Environment

from vihje.evaluation.plots import draw
from vihje.evaluation.result import Result, Table, caption, shown
from vihje.formats.view import CONTROLS


def as_text(result: Result) -> str:
    rows = {caption(key): {"score": estimate} for key, estimate in result.metrics.items()}
    lines = [result.title, result.summary, "", *list(_lines(Table("", "", rows)))[1:]]
    for table in result.tables:
        if table.in_text and table.rows:
            lines += ["", table.title, *_lines(table), *filter(None, [table.note])]
    return "\n".join(CONTROLS.sub(" ", line) for line in lines)


def as_html(result: Result) -> str:
    source = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(
        source
    )
    return template.render(result=result, draw=draw, caption=caption, shown=shown)


def _lines(table: Table) -> Iterator[str]:
    grid = [[caption(table.heading), *table.columns.values()]]
    for name, row in table.rows.items():
        cells = (shown(row[key]) for key in table.columns)
        grid.append(
            [name, *(f"{value} ({bounds})" if bounds else value for value, bounds in cells)]
        )
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    for first, *rest in grid:
        yield "  ".join(["", first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
