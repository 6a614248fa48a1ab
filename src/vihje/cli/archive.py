"""`vihje archive`."""

import logging

import click

from vihje.cli import options

log = logging.getLogger(__name__)


@click.group()
def archive() -> None:
    """Delete documents from an archive, or export the decisions in it.

    `vihje analyze --archive FILE` fills an archive, and `vihje search` searches it.
    """


@archive.command()
@click.argument("file", type=options.PATH, metavar="ARCHIVE")
@click.argument("numbers", nargs=-1, required=True, type=int)
def delete(file: str, numbers: tuple[int, ...]) -> None:
    """Delete documents wholly and for good, by the numbers that `vihje search` shows.

    It rewrites the file, so delete several at once.

    \b
    Example:
      vihje archive delete news.sqlite 17 204
    """
    from vihje.archive import Archive

    Archive(file).delete(*numbers)
    log.info("%s: %d deleted.", file, len(set(numbers)))


@archive.command()
@click.argument("file", type=options.PATH, metavar="ARCHIVE")
@click.option("--layer", default="subjects", help="subjects (default), organisations or sentiment.")
@click.option("-o", "--output", type=options.PATH, help="Write to this file.")
def decisions(file: str, layer: str, output: str | None) -> None:
    """Export people's decisions on a layer, as data for `train`, `learn` and `eval`.

    \b
    Example:
      vihje archive decisions news.sqlite --layer sentiment -o reviewed.jsonl
    """
    from vihje.archive import Archive
    from vihje.archive.decisions import TRAINABLE
    from vihje.formats import write
    from vihje.formats.destinations import check_apart

    check_apart(output, [file])
    stored, layer = Archive(file), layer.lower()
    write(stored.decided(layer), output)
    counts = {name: sum(1 for _ in stored.decided(name)) for name in TRAINABLE}
    done = f"{counts.pop(layer)} exported with decisions on {layer}."
    others = [f"--layer {name} has {count}." for name, count in counts.items() if count]
    log.info("%s: %s", file, " ".join([done, *others]))
