"""`vihje compare`."""

from pathlib import Path
from typing import Any

import click

from vihje.cli import evaluate, options


@click.command(context_settings={"show_default": True})
@options.layer
@click.argument("data", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--method",
    "methods",
    multiple=True,
    required=True,
    metavar="NAME[:KEY=VALUE,...]",
    help="A method, with any settings of its own. Repeat for several.",
)
@click.option("--folds", type=click.IntRange(2), default=5, help="The number of folds.")
@click.option("--repeats", type=click.IntRange(1), default=1, help="Times to repeat the split.")
@click.option("--tune", is_flag=True, help="Search for settings, without the scored fold.")
@click.option("--trials", type=click.IntRange(1), default=20, help="Settings to try in a search.")
@options.training
@options.gold_columns
@evaluate.view
@evaluate.report
def compare(view: str | None, report: Path | None, **job: Any) -> None:
    """Cross-validate methods or settings on the same folds.

    \b
    Examples:
      vihje compare subjects indexed.tsv --vocab yso.ttl --method fusion --method fusion:epochs=1
      vihje compare subjects indexed.tsv --vocab yso.ttl --method fusion --tune --report tuned.html
    """
    from vihje import evaluation

    columns = options.pop_columns(job)
    evaluate.show(evaluation.compare(columns=columns, **job), view, report)
