"""`vihje vocab`."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vihje.cli import options
from vihje.errors import problem
from vihje.text.languages import language_code

if TYPE_CHECKING:
    from vihje.vocabulary import Vocabulary
    from vihje.vocabulary.editing import SkosGraph

source = click.argument("source", type=options.PATH)
output = click.option(
    "-o", "--output", required=True, type=options.PATH, help="A .ttl, .rdf, .nt, .csv or .tsv file."
)
as_json = click.option(
    "--format",
    "as_json",
    type=click.Choice(["text", "jsonl"], False),
    callback=lambda _c, _p, name: name == "jsonl" if name else not sys.stdout.isatty(),
    help="[default: text on a terminal]",
)


def language(purpose: str) -> Callable[[Any], Any]:
    return click.option(
        "--language",
        metavar="CODE",
        callback=lambda _c, _p, name: name and language_code(name),
        help=purpose,
    )


shown_language = language("Show labels in this language.  [default: fi]")
table_language = language("The language of a TSV file, if it cannot be identified.")


@click.group()
def vocab() -> None:
    """Inspect, filter and merge vocabularies. Each may be a file or a subjects model.

    \b
    Examples:
      vihje vocab show koko.ttl
      vihje vocab search yso kirjasto
      vihje vocab filter koko.ttl --type yso-meta:Concept --type juho-meta:Concept -o ours.ttl
      vihje vocab merge yso.ttl local-terms.csv -o ours.ttl
    """


@vocab.command()
@source
@click.argument("concepts", nargs=-1)
@shown_language
@as_json
def show(source: str, concepts: tuple[str, ...], language: str | None, as_json: bool) -> None:
    """Show what a vocabulary holds, or some concepts by URI, label or notation."""
    from vihje.vocabulary import selection

    vocabulary, language = _vocabulary(source), language or "fi"
    for concept in [c for name in concepts for c in selection.find_concepts(vocabulary, name)]:
        _print([asdict(concept)], selection.concept_rows(vocabulary, concept, language), as_json)
    if not concepts:
        summary = selection.summarize(vocabulary, language)
        _print([summary], selection.summary_rows(summary), as_json)


@vocab.command()
@source
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, help="Concepts.")
@shown_language
@as_json
def search(
    source: str, query: tuple[str, ...], limit: int, language: str | None, as_json: bool
) -> None:
    """Find concepts by a label in any language, a notation or a URI."""
    from vihje.vocabulary import untagged_language
    from vihje.vocabulary.search import Search

    vocabulary = _vocabulary(source)
    language = language or untagged_language(vocabulary) or "fi"
    records, rows = [], []
    for hit in Search(vocabulary)(" ".join(query), limit, language):
        uri, label, notation = hit.concept.uri, hit.concept.label(language), hit.concept.notation
        found = {"uri": uri, "label": label, "notation": notation}
        records.append(found | {"score": hit.score, "matched": hit.matched})
        via = "" if hit.matched in found.values() else f"← {hit.matched}"
        rows.append([f"{hit.score:.2f}", f"{notation or ''} {label}", uri, via])
    _print(records, rows, as_json)
    if not records:
        click.echo("No concept matches.", err=True)


@vocab.command("filter")
@source
@click.option("--scheme", "schemes", multiple=True, metavar="NAME", help="A concept scheme.")
@click.option("--type", "types", multiple=True, metavar="NAME", help="An RDF type.")
@click.option("--collection", "collections", multiple=True, metavar="NAME", help="A collection.")
@click.option(
    "--branch", "branches", multiple=True, metavar="NAME", help="A concept and its descendants."
)
@click.option("--invert", is_flag=True, help="Keep the concepts that do not fit.")
@table_language
@output
def subset(source: str, invert: bool, language: str | None, output: str, **wanted: Any) -> None:
    """Keep a part of a vocabulary, or with no filter convert it.

    A NAME is a URI, the end of a URI, or a label. Repeats of one option are combined with OR, and
    different options with AND.
    """
    from vihje.vocabulary.selection import select

    _check_output(output, [source])
    whole = _graph(source, language)
    _write(whole.subset(select(whole.vocabulary, wanted, invert)), output, language)


@vocab.command()
@click.argument("sources", nargs=-1, required=True, type=options.PATH)
@table_language
@output
def merge(sources: tuple[str, ...], language: str | None, output: str) -> None:
    """Join vocabularies. Where they differ on a preferred label, the first one decides."""
    from vihje.vocabulary.editing import merged

    _check_output(output, sources)
    _write(merged([_graph(source, language) for source in sources]), output, language)


def _vocabulary(source: str) -> "Vocabulary":
    from vihje.vocabulary import read_vocabulary

    if Path(source).is_file():
        return read_vocabulary(source)
    from vihje.subjects.methods import open_models
    from vihje.subjects.model import model_path

    if not model_path(source).exists():
        raise problem(source, "there is no such model or vocabulary", "Check the path.")
    return next(iter(open_models(source).values())).vocabulary


def _graph(source: str, language: str | None) -> "SkosGraph":
    from vihje.vocabulary.editing import SkosGraph

    if Path(source).is_file():
        return SkosGraph.read(source, language)
    return SkosGraph.of(_vocabulary(source), language)


def _check_output(output: str, sources: Sequence[str]) -> None:
    from vihje.formats.destinations import check_not_input
    from vihje.vocabulary.editing import check_format

    check_format(output)
    check_not_input(output, sources)


def _write(graph: "SkosGraph", output: str, language: str | None) -> None:
    from vihje.vocabulary.editing import write_vocabulary

    write_vocabulary(graph, output, language)
    click.echo(f"Concepts in {output}: {graph.vocabulary.size:,}.", err=True)


def _print(records: Iterable[object], rows: Iterable[Sequence[str]], as_json: bool) -> None:
    if as_json:
        for record in records:
            click.echo(json.dumps(record, ensure_ascii=False).encode())
        return
    from rich.console import Console
    from rich.table import Column, Table

    from vihje.formats.view import FILE_WIDTH, safe_text

    rows = list(rows)
    columns = (Column(overflow="fold") for _ in range(max(map(len, rows), default=1) - 1))
    grid = Table.grid(Column(style="cyan", no_wrap=True), *columns, padding=(0, 2))
    for row in rows:
        grid.add_row(*map(safe_text, row))
    Console(width=None if sys.stdout.isatty() else FILE_WIDTH).print(grid)
