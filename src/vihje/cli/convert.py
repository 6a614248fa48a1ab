"""`vihje convert`."""

from pathlib import Path

import click

from vihje.cli import options


@click.command()
@click.argument("inputs", nargs=-1, required=True, type=options.PATH)
@click.option("--to", required=True, type=click.Choice(["jsonl", "iob2", "brat"], False))
@click.option("-o", "--output", required=True, type=options.PATH, help="A file; for brat a folder.")
def convert(inputs: tuple[str, ...], to: str, output: str) -> None:
    """Convert text with its names between records and the formats of annotation tools.

    It reads IOB2 (CoNLL), CoNLL-U, brat, EstNER's JSON, and all that `analyze` reads.

    \b
    Examples:
      vihje analyze news/ --only names -o tagged.jsonl
      vihje convert tagged.jsonl --to brat -o to-correct/
      vihje convert to-correct/ --to iob2 -o gold.tsv
    """
    from vihje.formats import write
    from vihje.formats.corpus import Corpus
    from vihje.formats.destinations import check_not_input
    from vihje.formats.tagged import WRITERS

    check_not_input(output, inputs)
    documents = list(Corpus.of(inputs, "names"))  # a fault must not leave half a result
    if to == "jsonl":
        write(documents, output, to)
    else:
        WRITERS[to](documents, Path(output))
