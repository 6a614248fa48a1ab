"""`vihje learn`."""

from collections.abc import Iterator

import click

from vihje.cli import options
from vihje.document import Document


@click.command()
@click.argument("model", type=options.PATH)
@click.argument("data", nargs=-1, required=True, type=options.PATH)
@click.option("--forget", is_flag=True, help="Delete the feedback on these texts instead.")
@options.columns
def learn(
    model: str,
    data: tuple[str, ...],
    forget: bool,
    text_column: tuple[str, ...] | None,
    id_column: str | None,
    date_column: str | None,
) -> None:
    """Teach a subject model the subjects that people accepted and rejected.

    The next suggestion follows the feedback, also in a running server. DATA is documents with
    `subjects` or `rejected_subjects`, an archive, or another model whose feedback to take over.

    \b
    Examples:
      vihje learn models/yso reviewed.jsonl
      vihje learn models/yso archive.db
      vihje learn models/yso-new models/yso
    """
    from vihje import store, subjects
    from vihje.archive import Archive, is_archive
    from vihje.formats import Columns
    from vihje.formats.corpus import Corpus

    def documents() -> Iterator[Document]:
        for path in data:
            if store.is_model(path):
                yield from subjects.learned(path)
            elif is_archive(path):
                yield from Archive(path).decided()
            else:
                columns = Columns(text_column or (), id_column, date_column)
                yield from Corpus.of(path, "subjects", columns)

    if not (given := list(documents())):
        click.echo(f"There is no feedback in {', '.join(data)} yet.", err=True)
    elif forget:
        click.echo(f"Documents forgotten: {subjects.forget(model, given)}.", err=True)
    else:
        click.echo(f"Documents learned: {subjects.learn(model, given)}.", err=True)
