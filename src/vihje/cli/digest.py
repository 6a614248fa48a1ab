"""`vihje digest`."""

import logging
import re
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click

from vihje.cli import options
from vihje.cli.archive import open_archive, project_option
from vihje.errors import VihjeError, choose

log = logging.getLogger(__name__)
UNITS = {"m": "minutes", "min": "minutes", "h": "hours", "d": "days", "w": "weeks"}
SUFFIXES = {".htm": "html", ".txt": "text"}
MAX_NOTES_LOGGED = 10


@click.command()
@click.argument("archive", type=options.PATH)
@click.option("--watch", required=True, type=options.PATH, help="A table of names or codes.")
@click.option("--since", default="24h", show_default=True, help="As 12h, 3d, or a date and time.")
@options.config
@project_option
@click.option("--register", type=options.PATH, multiple=True, help="Check the list against it.")
@click.option("--aliases", type=options.PATH, multiple=True, help="Other names in that register.")
@click.option("--no-troubles", is_flag=True, hidden=True)  # kept for old scripts; has no effect
@click.option(
    "--format", metavar="NAME", help="html, xlsx, text, json or jsonl.  [default: from -o]"
)
@click.option("-o", "--output", type=options.PATH, help="Write to this file.")
def digest(archive: str, watch: str, since: str, output: str | None, **given: Any) -> None:
    """Report the news that has arrived on the companies of a watch list, the worst first.

    It is text on a terminal and a page elsewhere, or what the suffix of -o says.

    \b
    Examples:
      vihje digest news.sqlite --watch clients.xlsx --since 24h -o morning.html
      vihje digest news.sqlite --watch clients.csv --since 3d --register register.csv -o news.xlsx
    """
    from vihje import organisations
    from vihje.archive.digest import WRITERS, compile_digest, read_watch_list
    from vihje.config import Settings
    from vihje.formats.destinations import check_not_input, destination
    from vihje.formats.view import safe_text

    names = "project", "register", "aliases"
    settings = Settings.load(given["config"], **{name: given[name] for name in names})
    check_not_input(output, [archive, watch, *settings.register, *settings.aliases])
    path = Path(output) if output and output != "-" else None
    writer = choose("format", _format(given["format"], path), WRITERS)
    stories = open_archive(archive, given["project"])
    linker = organisations.load(settings.register, settings.aliases) if settings.register else None
    report = compile_digest(stories, read_watch_list(watch), _parse_since(since), linker)
    with destination(path) as stream:
        writer(report, stream)
    for client, note in report.notes[:MAX_NOTES_LOGGED]:
        log.warning(
            "%s", safe_text(f"{watch}, {client.place}, {client.name or client.code}: {note}.")
        )
    if len(report.notes) > MAX_NOTES_LOGGED:
        log.warning("The watch list has %d such notes in all.", len(report.notes))
    if report.unjudged:
        log.warning("Stories that could not be judged: %d of %d.", report.unjudged, report.stories)


def _format(asked: str | None, path: Path | None) -> str:
    on_terminal = path is None and sys.stdout.isatty()
    suffix = path.suffix.lower() if path else ""
    implied = SUFFIXES.get(suffix, suffix[1:]) or ("text" if on_terminal else "html")
    name = (asked or implied).lower()
    if on_terminal and name == "xlsx":
        raise VihjeError("A terminal cannot show xlsx. Add -o digest.xlsx.")
    return name


def _parse_since(since: str) -> datetime:
    """Parse a duration or a time. One with no time zone is in local time."""
    from vihje.formats.dates import iso_date

    try:
        if (span := re.fullmatch(r"([\d.]+) ?([a-z]+)", since.strip())) and span[2] in UNITS:
            return datetime.now(UTC) - timedelta(**{UNITS[span[2]]: float(span[1])})
        return datetime.fromisoformat(iso_date(since)).astimezone(UTC)
    except (ValueError, OverflowError, OSError) as error:
        remedy = "Write it as 24h, 3d, 2026-05-04 or '2026-05-04 08:00'."
        raise VihjeError(f"--since cannot be {since!r:.40}. {remedy}") from error
