"""`vihje train`."""

from typing import Any

import click

from vihje.cli import options


@click.command()
@options.layer
@click.argument("data", nargs=-1, required=True, type=options.PATH)
@click.option("--out", required=True, type=options.PATH, help="The folder for the model.")
@click.option("--method", metavar="NAME", help="[default: the layer's best]")
@options.training
@options.gold_columns
def train(**job: Any) -> None:
    """Train a model on your own data.

    An earlier model in the same folder stays whole until the new one is ready.

    \b
    Examples:
      vihje train subjects indexed.tsv --vocab yso.ttl --language fi --out models/yso
      vihje train subjects theses/ --vocab yso.ttl --background yso --out models/theses
    """
    from vihje import training

    columns = options.pop_columns(job)
    training.train(columns=columns, **job)
    click.echo(f"The model is in {job['out']}.", err=True)
