"""`vihje analyze`."""

import logging
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from vihje.cli import options
from vihje.document import Document
from vihje.errors import problem
from vihje.progress import track

log = logging.getLogger(__name__)
NAMED_ERRORS = 10


@click.command()
@click.argument("inputs", nargs=-1, type=options.PATH)
@click.option("--only", metavar="LAYER,...", help="The layers to compute.  [default: all]")
@options.models
@click.option("--explain", is_flag=True, default=None, help="Show the evidence for each subject.")
@options.columns
@click.option("--format", metavar="NAME", help="text, jsonl, csv, tsv or xlsx.  [default: as fits]")
@click.option("-o", "--output", type=options.PATH, help="Write to this file.")
def analyze(inputs: tuple[str, ...], output: str | None, **settings: Any) -> None:
    """Analyze files, folders or standard input (-).

    Results are text on a terminal and JSONL elsewhere, or what the suffix of -o says.

    \b
    Examples:
      vihje analyze article.pdf --subjects yso.ttl --explain
      vihje analyze news/ --subjects models/yso --limit 5 -o results.xlsx
      vihje analyze books.csv --text-column title --text-column abstract
      echo "Kissat kehräävät." | vihje analyze --only keywords
    """
    from vihje.analyzer import Analyzer
    from vihje.formats import Columns, read, write

    if not inputs and sys.stdin.isatty():
        raise click.UsageError("Name a file or a folder, or pipe text in.")
    if output and any(Path(output).resolve().is_relative_to(Path(i).resolve()) for i in inputs):
        raise problem(output, "this is among the inputs", "Write the results somewhere else.")
    analyzer = Analyzer(**settings)
    chosen = analyzer.settings
    columns = Columns(chosen.text_column, chosen.id_column, chosen.date_column)
    documents = analyzer.stream(read(*(inputs or ["-"]), columns=columns))
    if output or not sys.stdout.isatty():
        documents = iter(track(documents, "Documents"))
    failures = Failures()
    write(failures.noted(documents), output, settings["format"] if output else chosen.format)
    failures.report()


class Failures:
    """Names the first few documents that have an error, and counts the rest."""

    def __init__(self) -> None:
        self.count = self.unreadable = 0

    def noted(self, documents: Iterable[Document]) -> Iterator[Document]:
        for number, document in enumerate(documents, 1):
            if document.error:
                self.count += 1
                self.unreadable += not document.text
                if self.count <= NAMED_ERRORS:
                    name = f"{document.id or number}: " if document.text else ""
                    log.warning("%s%s", name, document.error)
            yield document

    def report(self) -> None:
        if self.count > NAMED_ERRORS:
            log.warning("%d documents in all say what went wrong in 'error'.", self.count)
        if self.unreadable:
            sys.exit(1)
