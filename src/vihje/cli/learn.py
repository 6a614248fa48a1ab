"""`vihje learn`."""

from itertools import chain, filterfalse
from typing import Any

import click

from vihje.cli import options
from vihje.cli.archive import open_archive, project_option
from vihje.document import Document


@click.command()
@click.argument("model", type=options.PATH)
@click.argument("data", nargs=-1, required=True, type=options.PATH)
@click.option("--forget", is_flag=True, help="Delete the feedback on these texts instead.")
@project_option
@options.gold_columns
def learn(
    model: str, data: tuple[str, ...], forget: bool, project: str | None, **given: Any
) -> None:
    """Teach a subject model the subjects that people accepted and rejected.

    The next suggestion follows the feedback, also in a running server. DATA is documents with
    `subjects` or `rejected_subjects`, an archive, or another model whose feedback to take over.
    With an archive, the model also forgets what has been withdrawn or deleted there.

    \b
    Examples:
      vihje learn yso reviewed.jsonl
      vihje learn models/yso archive.db
      vihje learn models/yso-new models/yso
    """
    from vihje import store, subjects
    from vihje.archive import is_archive
    from vihje.formats.corpus import Corpus
    from vihje.subjects.model import PACKAGED

    columns = options.pop_columns(given)
    archives = [open_archive(path, project, decided=True) for path in filter(is_archive, data)]
    documents: list[Document] = []
    for path in filterfalse(is_archive, data):
        is_model = store.is_model(path) or path in PACKAGED
        documents += subjects.learned(path) if is_model else Corpus.of(path, "subjects", columns)
    decided = [archive.decided() for archive in archives]
    if not (documents or any(map(any, decided))):
        click.echo(f"There is no feedback in {', '.join(data)} yet.", err=True)
    if forget:
        documents += chain(*decided)
        count = subjects.forget(model, documents) if documents else 0
    else:  # an archive with no decisions left still makes the model forget earlier ones
        count = sum(subjects.learn(model, one) for one in filter(None, [documents, *decided]))
    click.echo(f"Documents {'forgotten' if forget else 'learned'}: {count}.", err=True)
