"""`vihje analyze`."""

import sys
from dataclasses import asdict, replace
from typing import Any

import click

from vihje.cli import options


@click.command()
@click.argument("inputs", nargs=-1, type=options.PATH)
@click.option("--only", metavar="LAYER,...", help="The layers to compute.  [default: all]")
@options.models
@click.option("--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@click.option("--explain", is_flag=True, default=None, help="Show the evidence for each subject.")
@options.columns
@click.option("--format", metavar="NAME", help="text, jsonl, csv, tsv, xlsx, parquet, marc(xml).")
@click.option("--marc-source", metavar="CODE", help="$2 of new headings.  [default: from the URI]")
@click.option("--archive", type=options.PATH, help="Also keep the results in this archive.")
@click.option("-o", "--output", type=options.PATH, help="Write to this file.")
def analyze(inputs: tuple[str, ...], output: str | None, **given: Any) -> None:
    """Analyze files, folders or standard input (-).

    Results are text on a terminal and JSONL elsewhere, or what the suffix of -o says. With -o, a
    job that was stopped or killed goes on from where it was when you run it again.

    \b
    Examples:
      vihje analyze article.pdf --subjects yso.ttl --explain
      vihje analyze news/ --subjects models/yso --limit 5 -o results.xlsx
      vihje analyze books.csv --text-column title --text-column abstract
      vihje analyze archive/ --cluster tcp://scheduler:8786 -o results.parquet
      echo "Kissat kehräävät." | vihje analyze --only keywords
    """
    from vihje.analyzer import Analyzer
    from vihje.config import Settings
    from vihje.cores import use_only
    from vihje.formats import Columns, read
    from vihje.formats.destinations import check_apart
    from vihje.formats.writing import CATALOGUES, Output

    if not inputs and sys.stdin.isatty():
        raise click.UsageError("Name a file or a folder, or pipe text in.")
    settings = Settings.gather(**given)
    check_apart(output, [*inputs, given["config"], settings.archive])
    kind = Output.of(output, given["format"] if output else settings.format).format
    if kind in CATALOGUES and not settings.only:  # a record takes nothing else
        settings = replace(settings, only=("subjects",))
    columns = Columns(settings.text_column, settings.id_column, settings.date_column)
    documents = read(*(inputs or ["-"]), columns=columns)
    use_only(settings.jobs)
    analyzer, tap = Analyzer(**asdict(settings)), None
    if settings.archive:
        from vihje.archive import Archive

        tap = Archive(settings.archive, create=True).adding
    # Only a threshold on this command line lowers what goes into a catalogue.
    summary = analyzer.run(documents, output, kind, tap=tap, marc_threshold=given["threshold"])
    if summary.failures:
        sys.exit(1)
