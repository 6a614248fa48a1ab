"""`vihje search`."""

import json
from dataclasses import asdict
from typing import Any

import click

from vihje.cli import options

PAGE = 20


@click.command()
@click.argument("archive", type=options.PATH)
@click.argument("words", nargs=-1)
@click.option("--topic", multiple=True, metavar="LABEL", help="Repeat any facet: all must hold.")
@click.option("--subject", multiple=True, metavar="URI|LABEL")
@click.option("--organisation", multiple=True, metavar="CODE|NAME")
@click.option("--sentiment", multiple=True, metavar="LABEL", help="Toward --organisation, or any.")
@click.option("--from", "start", metavar="DATE", help="The first year, month or day.")
@click.option("--to", "end", metavar="DATE", help="The last year, month or day.")
@click.option("--limit", type=click.IntRange(0), help=f"[default: {PAGE} a page, or all]")
@click.option("--offset", type=click.IntRange(0), default=0, help="Skip so many of the newest.")
@click.option("--format", metavar="NAME", help="text, json, or a format of `analyze`.")
@click.option("-o", "--output", type=options.PATH, help="Write to this file.")
def search(archive: str, words: tuple[str, ...], output: str | None, **given: Any) -> None:
    """Search an archive for words in any inflection, and by facets. The newest come first.

    As text or json it gives a page of hits and the facets. Other formats have the whole documents.

    \b
    Examples:
      vihje search news.sqlite konkurssi --from 2026-05
      vihje search news.sqlite '"Eesti Energia" trahv -elekter'
      vihje search news.sqlite --organisation 10421629 --sentiment negative -o found.xlsx
    """
    from vihje.archive import Archive, Query
    from vihje.archive.view import show
    from vihje.formats.destinations import check_apart, destination
    from vihje.formats.writing import Output

    check_apart(output, [archive])
    kind, limit, offset = (given.pop(name) for name in ("format", "limit", "offset"))
    is_json = (kind or "").lower() == "json"
    target = Output.of(output, "text" if is_json else kind)
    stored, query = Archive(archive), Query(" ".join(words), **given)
    if target.format != "text":
        stories = stored.stories(stored.find(query)[offset:][:limit])
        target.write(story.exported() for story in stories)
        return
    results = stored.search(query, offset, PAGE if limit is None else limit)
    with destination(target.path) as stream:
        if is_json:
            stream.write(json.dumps(asdict(results), ensure_ascii=False).encode() + b"\n")
        else:
            show(results, stream)
