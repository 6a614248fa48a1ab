"""`vihje eval`, and the output that it shares with `vihje compare`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vihje.cli import options

if TYPE_CHECKING:
    from vihje.evaluation import Result


def _report_path(_context: object, _option: object, given: Path | None) -> Path | None:
    """Check the path before the long work. Requiring .html guards against overwriting data."""
    if given and given.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter(f"{given} must end in .html.")
    if given:
        given.parent.mkdir(parents=True, exist_ok=True)
    return given


view = click.option(
    "--format",
    "view",
    type=click.Choice(["text", "json"], case_sensitive=False),
    help="[default: text on a terminal, else json]",
)
report = click.option(
    "--report",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=_report_path,
    metavar="FILE.html",
    help="Also write a page with plots.",
)


@click.command("eval")
@options.layer
@click.argument("gold", nargs=-1, required=True, type=options.PATH)
@options.models
@click.option("--predictions", type=options.PATH, help="Score this file instead of a model.")
@click.option("--by", metavar="FIELD", help="Also score each value of a metadata field.")
@options.gold_columns
@view
@report
def evaluate(view: str | None, report: Path | None, **job: Any) -> None:
    """Score a layer against documents that have the right answers.

    Subjects are scored on 20 suggestions, unless --limit is given here.

    \b
    Examples:
      vihje eval subjects held-out.tsv --subjects models/yso --report yso.html
      vihje eval subjects gold.jsonl --predictions results.jsonl --by genre --format json
    """
    from vihje import evaluation

    show(evaluation.evaluate(**job), view, report)


def show(result: "Result", view: str | None, report: Path | None) -> None:
    from vihje.evaluation.views import as_html, as_text

    as_json = view == "json" if view else not sys.stdout.isatty()
    click.echo(json.dumps(result.to_record()) if as_json else as_text(result))
    if report:
        report.write_text(as_html(result), encoding="utf-8", errors="replace")
        click.echo(f"The report is in {report}.", err=True)
