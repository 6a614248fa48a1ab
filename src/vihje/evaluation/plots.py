"""Tables drawn as inline SVG. Colours and fonts come from the report's style sheet."""

from collections.abc import Iterator
from math import ceil

from markupsafe import Markup

from vihje.evaluation.result import Cell, Estimate, Table, caption, shown

WIDTH, SERIES, LONGEST_LABEL, LETTER = 760, 3, 28, 7.2  # LETTER is a generous mean width
LARGEST_MATRIX = 40


def draw(table: Table) -> Markup:
    if not (table.plot and table.rows):
        return Markup()
    return {"bars": _bars, "lines": _lines, "matrix": _matrix}[table.plot](table)


def _bars(table: Table) -> Markup:
    series = _series(table)
    left, top, band = _margin(table), 36, 16 * len(series) + 14
    span, bottom = WIDTH - left - 60, top + band * len(table.rows)
    parts = list(_legend(table, series, left))
    for tick in range(6):
        x = left + span * tick / 5
        parts += [_tag("line", "grid", x1=x, x2=x, y1=top, y2=bottom)]
        parts += [_tag("text", "tick middle", f"{tick / 5:g}", x=x, y=bottom + 14)]
    for place, (name, row) in enumerate(table.rows.items()):
        parts += [_tag("text", "end", _short(name), x=left - 10, y=top + band * (place + 0.5))]
        for number, key in enumerate(series):
            cell, y = row[key], top + band * place + 16 * number + 15
            end = left + span * _value(cell)
            parts += [_tag("rect", f"s{number}", x=left, y=y - 6.5, width=end - left, height=13)]
            if isinstance(cell, Estimate):
                low, end = left + span * cell.low, left + span * max(cell.high, cell.value)
                path = f"M{low:.1f} {y - 3}v6m0-3H{end:.1f}m0-3v6"
                parts += [_tag("path", "whisker", d=path)]
            parts += [_tag("text", "tick", shown(cell)[0], x=end + 6, y=y)]
    return _svg(table, parts, WIDTH, bottom + 26)


def _lines(table: Table) -> Markup:
    """The rows are evenly spaced, and the scale ends just above the highest score."""
    series, left, top, bottom = _series(table), 44, 40, 280
    cells = [row[key] for row in table.rows.values() for key in series]
    highest = max(cell.high if isinstance(cell, Estimate) else _value(cell) for cell in cells)
    scale = max(ceil(highest * 4), 1) / 4
    step = (WIDTH - left - 20) / max(len(table.rows) - 1, 1)

    def height(score: float) -> float:
        return bottom - (bottom - top) * score / scale

    parts = list(_legend(table, series, left))
    for tick in range(6):
        y = height(scale * tick / 5)
        parts += [_tag("line", "grid", x1=left, x2=WIDTH - 20, y1=y, y2=y)]
        parts += [_tag("text", "tick end", f"{scale * tick / 5:.2f}", x=left - 8, y=y)]
    for place, name in list(enumerate(table.rows))[:: ceil(len(table.rows) / 21)]:
        parts += [_tag("text", "tick middle", name, x=left + step * place, y=bottom + 16)]
    parts += [_tag("text", "middle", caption(table.heading), x=(WIDTH + left) / 2, y=bottom + 38)]
    for number, key in enumerate(series):
        points = [
            (left + step * place, height(_value(row[key])))
            for place, row in enumerate(table.rows.values())
        ]
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        parts += [_tag("polyline", f"s{number}", points=path)]
        parts += [_tag("circle", f"s{number}", cx=x, cy=y, r=3) for x, y in points]
        for (x, _), row in zip(points, table.rows.values(), strict=True):
            if isinstance(cell := row[key], Estimate):
                path = f"M{x - 3:.1f} {height(cell.low):.1f}h6m-3 0V{height(cell.high):.1f}m-3 0h6"
                parts += [_tag("path", f"whisker s{number}", d=path)]
    return _svg(table, parts, WIDTH, bottom + 50)


def _matrix(table: Table) -> Markup:
    """A cell's shade is its share of the row. A very large matrix shows its first corner."""
    columns = list(table.columns)[:LARGEST_MATRIX]
    rows = list(table.rows.items())[:LARGEST_MATRIX]
    left = _margin(table)
    top = 0.72 * LETTER * max(len(_short(name)) for name in columns) + 24
    side = min(max((WIDTH - left - top) / len(columns), 26), 64)
    parts = []
    for place, name in enumerate(columns):
        turn = f"translate({left + side * (place + 0.5):.1f} {top - 10:.1f}) rotate(-45)"
        parts += [_tag("text", "", _short(name), transform=turn)]
    for line, (name, row) in enumerate(rows):
        y, total = top + side * line, max(sum(map(_value, row.values())), 1)
        parts += [_tag("text", "end", _short(name), x=left - 10, y=y + side / 2)]
        for place, key in enumerate(columns):
            x, share, size = left + side * place, _value(row[key]) / total, side - 2
            colour, shade = "s0" if key == name else "s1", f"{0.05 + 0.65 * share:.2f}"
            parts += [
                _tag("rect", colour, x=x + 1, y=y + 1, width=size, height=size, opacity=shade)
            ]
            if share:
                parts += [_tag("text", "middle", str(row[key]), x=x + side / 2, y=y + side / 2)]
    width = max(left + side * len(columns) + top, WIDTH)
    return _svg(table, parts, width, top + side * len(rows) + 4)


def _series(table: Table) -> list[str]:
    first = next(iter(table.rows.values()))
    return [key for key, cell in first.items() if isinstance(cell, Estimate | float)][:SERIES]


def _legend(table: Table, series: list[str], x: float) -> Iterator[Markup]:
    for number, key in enumerate(series):
        yield _tag("circle", f"s{number}", cx=x + 5, cy=14, r=5)
        yield _tag("text", "", table.columns[key], x=x + 16, y=14)
        x += 40 + LETTER * len(table.columns[key])


def _value(cell: Cell) -> float:
    if isinstance(cell, Estimate):
        return cell.value
    return cell if isinstance(cell, int | float) else 0


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else f"{name[: LONGEST_LABEL - 1]}…"


def _margin(table: Table) -> float:
    return 20 + LETTER * max(len(_short(name)) for name in table.rows)


def _svg(table: Table, parts: list[Markup], width: float, height: float) -> Markup:
    title = _tag("title", "", table.title)
    box = f"0 0 {width:.0f} {height:.0f}"
    return _tag("svg", "plot", Markup().join([title, *parts]), viewBox=box, role="img")


def _tag(name: str, kind: str, content: str = "", **attributes: float | str) -> Markup:
    """Every value, and content that is not yet markup, is escaped."""
    pairs = Markup().join(
        Markup(' {}="{}"').format(key, round(value, 1) if isinstance(value, float) else value)
        for key, value in {"class": kind, **attributes}.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, pairs, content)
