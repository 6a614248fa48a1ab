"""`vihje archive`."""

import logging
import sys
from typing import TYPE_CHECKING

import click

from vihje.cli import options

if TYPE_CHECKING:
    from vihje.archive import Archive

log = logging.getLogger(__name__)
project_option = click.option(
    "--project", metavar="NAME", help="The project to read.  [default: the only one]"
)


def open_archive(path: str, project: str | None, decided: bool = False) -> "Archive":
    """Open a project. By default it is `default` if that has data, or else the only other one."""
    from vihje.archive import Archive

    archive = Archive(path, project=project)
    known = archive.projects()
    if project:
        if project not in known:
            log.warning("%s has nothing of the project '%s' yet.", path, project)
        return archive
    others = [name for name in known if name != archive.project]
    if not others or archive.project in (archive.projects(decided) or known):
        return archive
    if len(others) > 1:
        raise click.UsageError(f"{path} has the projects {', '.join(others)}. Add --project.")
    return archive.of(others[0])


@click.group()
def archive() -> None:
    """Delete documents from an archive, or export the decisions in it.

    `vihje analyze --archive FILE` fills an archive, and `vihje search` searches it.
    """


@archive.command()
@click.argument("file", type=options.PATH, metavar="ARCHIVE")
@click.argument("numbers", nargs=-1, required=True, type=int)
def delete(file: str, numbers: tuple[int, ...]) -> None:
    """Delete documents permanently, by the numbers that `vihje search` shows.

    Near copies have numbers of their own. The file is rewritten, so delete several at once.

    \b
    Example:
      vihje archive delete news.sqlite 17 204
    """
    from vihje.archive import Archive

    is_erased = Archive(file).delete(*numbers)
    log.info("%s: %d deleted.", file, len(set(numbers)))
    if not is_erased:
        sys.exit(1)


@archive.command()
@click.argument("file", type=options.PATH, metavar="ARCHIVE")
@click.option("--layer", default="subjects", help="subjects, organisations, sentiment or events.")
@project_option
@click.option("-o", "--output", type=options.PATH, help="Write to this file.")
def decisions(file: str, layer: str, project: str | None, output: str | None) -> None:
    """Export people's decisions on a layer, as data for `train`, `learn` and `eval`.

    \b
    Example:
      vihje archive decisions news.sqlite --layer sentiment -o reviewed.jsonl
    """
    from vihje.archive.decisions import TRAINABLE
    from vihje.formats import write
    from vihje.formats.destinations import check_not_input

    check_not_input(output, [file])
    stored, layer = open_archive(file, project, decided=True), layer.lower()
    write(stored.decided(layer), output)
    counts = {name: sum(1 for _ in stored.decided(name)) for name in TRAINABLE}
    done = f"{counts.pop(layer)} exported with decisions on {layer}."
    others = [f"--layer {name} has {count}." for name, count in counts.items() if count]
    log.info("%s: %s", file, " ".join([done, *others]))
