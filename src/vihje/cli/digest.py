"""`vihje digest`."""

import logging
import re
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click

from vihje.cli import options
from vihje.errors import VihjeError, choose

log = logging.getLogger(__name__)
UNITS = {"m": "minutes", "min": "minutes", "h": "hours", "d": "days", "w": "weeks"}
SUFFIXES = {".htm": "html", ".txt": "text"}
NAMED_ROWS = 10


@click.command()
@click.argument("archive", type=options.PATH)
@click.option("--watch", required=True, type=options.PATH, help="A table of names or codes.")
@click.option("--since", default="24h", show_default=True, help="As 12h, 3d, or a date and time.")
@options.config
@click.option("--register", type=options.PATH, help="Check the watch list against this register.")
@click.option("--aliases", type=options.PATH, multiple=True, help="Other names in that register.")
@click.option("--no-troubles", is_flag=True, help="Name no kinds of trouble, and load no model.")
@click.option("--format", metavar="NAME", help="html, xlsx, text or jsonl.  [default: as fits]")
@click.option("-o", "--output", type=options.PATH, help="Write to this file.")
def digest(archive: str, watch: str, since: str, output: str | None, **given: Any) -> None:
    """Report the news that has arrived on the companies of a watch list, the worst first.

    It is text on a terminal and a page elsewhere, or what the suffix of -o says.

    \b
    Examples:
      vihje digest news.sqlite --watch clients.xlsx --since 24h -o morning.html
      vihje digest news.sqlite --watch clients.csv --since 3d --register register.csv -o news.xlsx
    """
    from vihje.archive import Archive
    from vihje.archive.digest import compile_digest, read_watch_list
    from vihje.archive.digest.troubles import troubles
    from vihje.archive.digest.views import WRITERS
    from vihje.config import Settings
    from vihje.formats.destinations import check_apart, destination
    from vihje.formats.view import safe_text
    from vihje.organisations.register import open_register

    settings = Settings.gather(
        given["config"], register=given["register"], aliases=given["aliases"]
    )
    named = settings.register
    check_apart(output, [archive, watch, named, *settings.aliases])
    path = Path(output) if output and output != "-" else None
    writer = choose("format", _format(given["format"], path), WRITERS)
    report = compile_digest(
        *(Archive(archive), read_watch_list(watch), _moment(since)),
        register=open_register(Path(named)) if named else None,
        classify=None if given["no_troubles"] else troubles,
        aliases=settings.aliases,
    )
    with destination(path) as stream:
        writer(report, stream)
    for client in report.missing[:NAMED_ROWS]:
        log.warning("%s, %s: the register has no %s.", watch, client.place, safe_text(client.label))
    if len(report.missing) > NAMED_ROWS:
        log.warning("%d rows in all are not in the register.", len(report.missing))
    if report.unread:
        message = "%d of the stories lack organisations or sentiment. Analyze them with both."
        log.warning(message, report.unread)


def _format(asked: str | None, path: Path | None) -> str:
    on_terminal = path is None and sys.stdout.isatty()
    suffix = path.suffix.lower() if path else ""
    implied = SUFFIXES.get(suffix, suffix[1:]) or ("text" if on_terminal else "html")
    name = (asked or implied).lower()
    if on_terminal and name == "xlsx":
        raise VihjeError("A terminal cannot show xlsx. Add -o digest.xlsx.")
    return name


def _moment(since: str) -> datetime:
    """A time with no zone is by this computer's clock."""
    from vihje.formats.dates import iso_date

    try:
        if (span := re.fullmatch(r"([\d.]+) ?([a-z]+)", since.strip())) and span[2] in UNITS:
            return datetime.now(UTC) - timedelta(**{UNITS[span[2]]: float(span[1])})
        return datetime.fromisoformat(iso_date(since)).astimezone(UTC)
    except (ValueError, OverflowError, OSError) as error:
        remedy = "Write it as 24h, 3d, 2026-05-04 or '2026-05-04 08:00'."
        raise VihjeError(f"--since cannot be {since!r:.40}. {remedy}") from error
