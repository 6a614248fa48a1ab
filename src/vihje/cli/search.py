"""`vihje search`."""

import json
from dataclasses import asdict
from typing import Any

import click

from vihje.cli import options
from vihje.cli.archive import open_archive, project_option

PAGE = 20


@click.command()
@click.argument("archive", type=options.PATH)
@click.argument("words", nargs=-1)
@click.option("--topic", multiple=True, metavar="LABEL", help="Filters can be repeated.")
@click.option("--subject", multiple=True, metavar="URI|LABEL")
@click.option("--organisation", multiple=True, metavar="CODE|NAME")
@click.option("--sentiment", multiple=True, metavar="LABEL", help="Toward --organisation, or any.")
@click.option("--event", multiple=True, metavar="KIND", help="Of --organisation, or of any.")
@click.option("--from", "start", metavar="DATE", help="The first year, month or day.")
@click.option("--to", "end", metavar="DATE", help="The last year, month or day.")
@click.option("--unanalysed", is_flag=True, help="Only those with no sentiment computed.")
@click.option("--sort", default="newest", help="newest (default), relevance or uncertain.")
@project_option
@click.option("--stories", is_flag=True, help="In xlsx, csv or tsv, a row for each story.")
@click.option("--limit", type=click.IntRange(0), help=f"[default: {PAGE} a page, or all]")
@click.option("--offset", type=click.IntRange(0), default=0, help="Skip this many results.")
@click.option("--format", metavar="NAME", help="text, json, or a format of `analyze`.")
@click.option("-o", "--output", type=options.PATH, help="Write to this file.")
def search(archive: str, words: tuple[str, ...], output: str | None, **given: Any) -> None:
    """Search an archive for words in any inflection, and by facets.

    The formats text and json give a page of hits and facet counts. Others export whole documents.

    \b
    Examples:
      vihje search news.sqlite konkurssi --from 2026-05
      vihje search news.sqlite '"Eesti Energia" trahv -elekter'
      vihje search news.sqlite --organisation 10421629 --event insolvency --stories -o found.xlsx
    """
    from vihje.archive import Query
    from vihje.archive.sheet import write_sheet
    from vihje.archive.view import show
    from vihje.formats.destinations import check_not_input, destination
    from vihje.formats.writing import Output

    check_not_input(output, [archive])
    kind, limit, offset, by_story = map(given.pop, ("format", "limit", "offset", "stories"))
    is_json = (kind or "").lower() == "json"
    target = Output.of(output, "text" if is_json else kind)
    if by_story and target.format not in ("xlsx", "csv", "tsv"):
        raise click.UsageError("--stories makes a table. Add -o stories.xlsx, or --format csv.")
    opened = open_archive(archive, given.pop("project"))
    query = Query(" ".join(words), analysed=False if given.pop("unanalysed") else None, **given)
    if target.format != "text" and not by_story:
        target.write(one.exported() for one in opened.get_many(opened.find(query)[offset:][:limit]))
        return
    with destination(target.path) as stream:
        if by_story:
            write_sheet(opened.sheet(query, offset, limit), stream, target.format)
            return
        results = opened.search(query, offset, PAGE if limit is None else limit)
        if is_json:
            stream.write(json.dumps(asdict(results), ensure_ascii=False).encode() + b"\n")
        else:
            show(results, stream)
