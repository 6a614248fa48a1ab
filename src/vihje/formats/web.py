"""Saved web pages and feeds. Nothing is ever fetched."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from html import unescape
from itertools import chain, islice, takewhile
from typing import Any

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.decoding import LINE_LIMIT, TEXT_LIMIT, read_bytes, read_text
from vihje.formats.records import InputFile

MAX_TAGS = 500_000
HIDDEN = re.compile(r"<!--.*?(?:-->|$)|<(script|style|applet)\b.*?(?:</\1\s*>|$)", re.I | re.S)
BLOCK = re.compile(r"(?=</?(?:p|div|br|li|tr|td|h[1-6]|blockquote)\b)", re.IGNORECASE)
TAG = re.compile(r"""<[/!?]?[A-Za-z](?:[^<>"]++|"[^<"]*"|")*+>""")
HEADINGS = "h2", "h3", "h4", "h5", "h6"
READ_MORE = re.compile(r"(?i)(lue|katso|loe|vaata|läs|read) (myös|lisää|ka|lisaks|också|mer|more)")
COMMENTS = re.compile(
    r"(?i)[\d\s]*(lukij\w+ |lugej\w+ )?"
    r"([ck]omment(s|it|tia|oi|eeri|era|aa?r\w+)|keskustelu)[\d\s():]*"
)
BOILERPLATE = (
    "//nav | //aside | //body/header[.//a] | //body/footer | //*[(@id | @class)"
    "[contains(., 'kommentit') or contains(., 'kommentaarid')]][not(.//h1)]"
)
# trafilatura drops these elements, but inside a sentence their text belongs to the article.
INLINE = "(//time | //button | //label)[../text()[normalize-space()]]"


def read_html(source: InputFile) -> Iterator[Document]:
    with warnings.catch_warnings(action="ignore"):  # about proxies, which only downloads need
        import trafilatura

    data = read_text(source.path, TEXT_LIMIT, source.columns.encoding)
    _check_page(source, data)
    if data.lstrip().startswith("<") and "<html" not in data.lower():
        data = "<html>" + data  # an article's body alone, as publishing systems export it
    page: Any = None
    if (tree := trafilatura.load_html(data)) is not None:
        # An extensive search for a date would take one from the copyright line or a teaser.
        dates = {"extensive_search": False, "original_date": True}
        about = trafilatura.extract_metadata(tree, date_config=dates)
        options = trafilatura.settings.Extractor(output_format="python", comments=False)
        options.min_extracted_size = 1  # or a short article gives way to all the page's text
        page = trafilatura.bare_extraction(_article(tree), options=options, prune_xpath=BOILERPLATE)
    if page is None or not page.text:
        remedy = "Save it from the browser once the article shows."
        raise problem(source.path, "the page has no article text", remedy, code="empty")
    yield Document(page.text, source.name, metadata=_metadata(about.title, about.date, about.url))


def _article(tree: Any) -> Any:
    """Remove the teasers, and everything from the readers' comments onward."""
    for element in tree.xpath(INLINE):
        element.drop_tag()
    for label in islice(filter(_starts_comments, tree.iter("div", *HEADINGS)), 1):
        for element in label.xpath("ancestor-or-self::*"):
            element.tail = None
            for later in element.xpath("following-sibling::*"):
                element.getparent().remove(later)
        label.drop_tree()
    for teaser in {*_teasers(tree)}:
        teaser.drop_tree()
    return tree


def _starts_comments(label: Any) -> bool:
    """Tell a comment section's heading from an in-article link or subheading of that name."""
    if (label.tag == "div" and len(label)) or not COMMENTS.fullmatch(label.text_content()):
        return False
    paragraphs = label.xpath("count(preceding::p[preceding::h1][string-length() > 60])")
    is_within = label.xpath(".//a[@href] | ancestor::a | following::*[1][self::p]")
    return not is_within and paragraphs >= (3 if label.tag == "div" else 1)


def _teasers(tree: Any) -> Iterator[Any]:
    """Yield lines that are mostly a link to another article, and rows of headline cards."""
    text, cards = cache(lambda element: " ".join(element.text_content().split())), set[Any]()
    for link in tree.xpath("//a[@href][not(starts-with(@href, '#'))]"):
        for line in islice(link.iterancestors("p", "li", "dd"), 1):
            is_headline = len(text(link)) > 25 or line.tag == "dd" or READ_MORE.match(text(line))
            if is_headline and len(text(line)) < len(text(link)) + 15:
                yield line
        if link.getparent().tag in HEADINGS or next(link.iter(*HEADINGS), None) is not None:
            around = islice(chain([link], link.iterancestors()), 5)
            cards.update(takewhile(lambda element: len(text(element)) < 450, around))
    paired = (card for card in cards if {card.getprevious(), card.getnext()} & cards)
    yield from (card for card in paired if card.find(".//h1") is None)


def _check_page(source: InputFile, data: str) -> None:
    """Refuse a page past libxml2's limits, where it would silently drop the rest."""
    from lxml import etree

    remedy = "Save the article alone, or as text."
    if data.count("<") > MAX_TAGS:
        raise problem(source.path, f"the page has over {MAX_TAGS:,} tags", remedy)
    parser = etree.HTMLParser(encoding="utf-8")
    etree.fromstring(data.encode() or b" ", parser)
    for fault in parser.error_log.filter_from_fatals():
        cause = "the page is nested over 256 deep, or has a part of over 10 MB"
        raise problem(source.path, cause, remedy, f"line {fault.line}")


def read_feed(source: InputFile) -> Iterator[Document]:
    import feedparser

    data = read_bytes(source.path, LINE_LIMIT)
    if b"<!ENTITY" in re.split(rb"<\w", data.replace(b"\0", b""), maxsplit=1)[0]:
        cause = "the feed declares entities, which can grow without bound"
        raise problem(source.path, cause, "Write their text in place, and remove the DOCTYPE.")
    # Markup is dropped below, so making it safe and its links whole would only take time.
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        remedy = "Convert other kinds of XML to text, CSV or JSONL."
        raise problem(source.path, "this is not an RSS or Atom feed", remedy)
    for number, parsed in enumerate(feed.entries, 1):
        entry = dict(parsed)
        title = _plain(entry.get("title_detail"))
        bodies = map(_plain, [*entry.get("content", []), entry.get("summary_detail")])
        date = entry.get("published") or entry.get("updated")
        default_id = entry.get("id") or entry.get("link") or source.row_id(number)
        metadata = _metadata(title, date, entry.get("link"))
        document = Document(next(filter(None, bodies), title), default_id, metadata=metadata)
        yield source.dated(document, f"entry {number}")
    if feed.bozo and not re.search(rb"</(\w+:)?(rss|feed|RDF)\s*>", data):
        raise problem(source.path, "the feed is cut short", "Download it again.")


def _plain(content: Mapping[str, str] | None) -> str:
    """A part of an entry without its markup, one paragraph a line."""
    if not content or "html" not in content["type"]:
        return content["value"] if content else ""
    # Tags are stripped by regex, because libxml2 stops at 256 nested tags.
    text = BLOCK.sub("\n", " ".join(HIDDEN.sub("", content["value"]).split()))
    return "\n".join(filter(None, map(str.strip, unescape(TAG.sub("", text)).split("\n"))))


def _metadata(title: str | None, date: str | None, url: str | None) -> dict[str, str]:
    return {key: value for key, value in [("title", title), ("date", date), ("url", url)] if value}
