"""The command line. Each command imports its work when it runs, so that `--help` is quick."""

import atexit
import errno
import gc
import logging
import os
import sys
from typing import Any

import click
from click.shell_completion import get_completion_class

from vihje import __version__
from vihje.cli.analyze import analyze
from vihje.cli.archive import archive
from vihje.cli.compare import compare
from vihje.cli.convert import convert
from vihje.cli.digest import digest
from vihje.cli.evaluate import evaluate
from vihje.cli.learn import learn
from vihje.cli.search import search
from vihje.cli.serve import serve
from vihje.cli.train import train
from vihje.cli.vocab import vocab
from vihje.errors import VihjeError
from vihje.text.normalise import printable


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except VihjeError as error:
            raise click.ClickException(printable(str(error))) from error
        except OSError as error:
            if isinstance(error, BrokenPipeError):  # as after `| head`, which click keeps quiet
                raise
            raise click.ClickException(printable(_describe(error))) from error


class PrintableHandler(logging.StreamHandler):  # type: ignore[type-arg]
    def format(self, record: logging.LogRecord) -> str:
        """Replace control characters, since a message may quote an id or a file name."""
        return "\n".join(map(printable, super().format(record).split("\n")))


def _describe(error: OSError) -> str:
    cause = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
    is_about_path = error.filename and error.errno != errno.ENOSPC
    return f"{cause}. Check the path and your rights to it." if is_about_path else f"{cause}."


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="vihje")
def main() -> None:
    """Say what Finnish and Estonian documents are about, and who is in them.

    \b
    Examples:
      vihje analyze article.txt
      vihje analyze thesis.pdf --only subjects --subjects yso
      vihje train subjects indexed.tsv --vocab yso.ttl --background yso --out models/ours
      vihje eval subjects held-out.tsv --subjects models/ours
    """
    # Batches already run on every core, and records hold no cycles for the collector to find.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    messages = logging.getLogger("vihje")
    messages.handlers = [PrintableHandler(sys.stderr)]
    messages.setLevel(logging.INFO)


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands and options in a shell.

    \b
    Example, for ~/.bashrc:
      eval "$(vihje completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(main, {}, "vihje", "_VIHJE_COMPLETE").source())


for command in (
    analyze,
    train,
    learn,
    evaluate,
    compare,
    convert,
    vocab,
    serve,
    search,
    digest,
    archive,
):
    main.add_command(command)
