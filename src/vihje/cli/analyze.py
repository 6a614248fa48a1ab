"""`vihje analyze`."""

import sys
from dataclasses import replace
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
@click.option(
    "--format",
    metavar="NAME",
    help="text, jsonl, csv, tsv, xlsx, parquet, marc, marcxml, aleph or dspace.",
)
@click.option("--marc-source", metavar="CODE", help="$2 of new headings.  [default: from the URI]")
@click.option("--archive", type=options.PATH, help="Also keep the results in this archive.")
@click.option("--project", metavar="NAME", help="The project in the settings and in the archive.")
@click.option("-o", "--output", type=options.PATH, help="Write to this file.")
def analyze(inputs: tuple[str, ...], output: str | None, **given: Any) -> None:
    """Analyze files, folders or standard input (-).

    Results are text on a terminal and JSONL elsewhere, or what the suffix of -o says. With -o, a
    job that was stopped or killed goes on from where it was when you run it again.

    \b
    Examples:
      vihje analyze thesis.pdf --subjects yso --explain
      vihje analyze news/ --register lihtandmed.zip --limit 5 -o results.xlsx
      vihje analyze books.csv --text-column title --text-column abstract
      vihje analyze archive/ --cluster tcp://scheduler:8786 -o results.parquet
      echo "Kissat kehräävät." | vihje analyze --only keywords
    """
    from vihje.analyzer import Analyzer
    from vihje.config import Settings
    from vihje.cores import limit_cores
    from vihje.formats import read
    from vihje.formats.destinations import check_not_input
    from vihje.formats.writing import CATALOGUES, Output

    if not inputs and sys.stdin.isatty():
        raise click.UsageError("Name a file or a folder, or pipe text in.")
    settings = Settings.load(**given)
    check_not_input(output, [*inputs, given["config"], settings.archive])
    kind = Output.of(output, given["format"] if output else settings.format).format
    if kind in CATALOGUES and not settings.only:  # a catalogue record holds only subjects
        settings = replace(settings, only=("subjects",))
    documents = read(*(inputs or ["-"]), columns=settings.columns)
    limit_cores(settings.jobs)
    analyzer = Analyzer.from_settings(settings)
    # The threshold for catalogue records is lowered only by this option, never by a config file.
    summary = analyzer.run(documents, output, kind, marc_threshold=given["threshold"])
    if summary.failures:
        sys.exit(1)
