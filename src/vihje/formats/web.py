"""Saved web pages and feeds. Nothing is ever fetched."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.decoding import read_bytes, read_text
from vihje.formats.records import Source

BLOCKS = ("p", "div", "br", "li", "tr", "td", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote")
LEADS = "Lue myös", "Lue lisää", "Luetuimmat", "Tuoreimmat", "Loe ka", "Loe lisaks", "Läs också"
# Menus, and the Finnish, Estonian and Swedish leads to other articles, which trafilatura may keep.
TEASERS = [
    "//nav | //aside | //body/header[.//a] | //body/footer",
    "//*[self::p or self::li or self::div or self::section][.//a][string-length(.) < 600]"
    # A paragraph that only happens to begin so has words of its own before any link.
    "[string-length(normalize-space(substring-before(., (.//a)[1]))) < 25]["
    + " or ".join(
        f"starts-with(normalize-space(.), '{spelling}')"
        for words in LEADS
        for spelling in (words, words.upper())
    )
    + "]",
]


def read_html(source: Source) -> Iterator[Document]:
    with warnings.catch_warnings(action="ignore"):  # about proxies, which only downloads need
        import trafilatura

    # By default an article under 250 characters is passed over for all the text of the page.
    config = deepcopy(trafilatura.settings.DEFAULT_CONFIG)
    config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"
    data = read_text(source.path)
    if data.lstrip().startswith("<") and "<html" not in data.lower():
        data = "<html>" + data  # an article's body alone, as publishing systems export it
    # An extensive search for a date would take one from the copyright line or a teaser.
    page: Any = trafilatura.bare_extraction(
        data,
        config=config,
        with_metadata=True,
        include_comments=False,
        prune_xpath=TEASERS,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if page is None or not page.text:
        remedy = "Save it from the browser once the article shows."
        raise problem(source.path, "the page has no article text", remedy)
    yield Document(page.text, source.name, metadata=_metadata(page.title, page.date, page.url))


def read_feed(source: Source) -> Iterator[Document]:
    import feedparser

    feed = feedparser.parse(io.BytesIO(read_bytes(source.path)))
    if not feed.get("version"):
        remedy = "Of XML files only those are read; give others as text, CSV or JSONL."
        raise problem(source.path, "this is not an RSS or Atom feed", remedy)
    for number, parsed in enumerate(feed.entries, 1):
        entry = dict(parsed)
        title = _plain(entry.get("title_detail"))
        bodies = map(_plain, [*entry.get("content", []), entry.get("summary_detail")])
        date = entry.get("published") or entry.get("updated")
        document = Document(
            next(filter(None, bodies), title),
            entry.get("id") or entry.get("link") or source.row_id(number),
            metadata=_metadata(title, date, entry.get("link")),
        )
        yield source.dated(document, f"entry {number}")
    if feed.bozo and not re.search(rb"</(\w+:)?(rss|feed|RDF)\s*>", read_bytes(source.path)):
        raise problem(source.path, "the feed is cut short", "Download it again.")


def _plain(content: Mapping[str, str] | None) -> str:
    """A part of an entry without its markup, one paragraph a line."""
    if not content or "html" not in content["type"]:
        return content["value"] if content else ""
    from lxml.html import fromstring

    root = fromstring(f"<div>{' '.join(content['value'].split())}</div>")
    for block in root.iter(*BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    return re.sub(r"\s*\n\s*", "\n", root.text_content()).strip()


def _metadata(title: str | None, date: str | None, url: str | None) -> dict[str, str]:
    return {key: value for key, value in [("title", title), ("date", date), ("url", url)] if value}
