import pytest

from vihje.errors import VihjeError
from vihje.formats import read

PARAGRAPHS = [
    "Kaupunki avaa keväällä uuden yleisen saunan vanhan sataman laidalle, kertoo pormestari.",
    "Rakennus tehdään hirrestä, ja sen lauteille mahtuu kerralla neljäkymmentä kylpijää.",
    "Löylyn lisäksi tarjolla on avanto, jota pidetään auki läpi talven pumpun avulla.",
]
PAGE = """<!doctype html><html lang="fi"><head><meta charset="{encoding}">
<title>Satamaan sauna | Rantasanomat</title>
<meta property="article:published_time" content="2024-03-05T09:30:00+02:00">
<link rel="canonical" href="https://example.org/sauna"><script>var mainos = 1;</script></head>
<body><nav><a href="/">Etusivu</a> <a href="/u">Urheilu</a></nav>
<main><article><h1>Satamaan sauna</h1><p>{0}</p>
<p><b>Lue myös:</b> <a href="/k">Jääkiekkojoukkue hävisi jälleen</a></p><p>{1}</p><p>{2}</p>
</article><aside><h2>Luetuimmat</h2><p>Lottovoitto meni tänäkin vuonna Kainuuseen.</p></aside>
<section><article><h2><a href="/t">Tulva</a></h2><p>Tulva katkaisi tien.</p></article></section>
</main><footer>© 2019 Rantasanomat. Evästeet</footer></body></html>"""
RSS = """<?xml version="1.0"?><rss version="2.0"><channel><title>Uutiset</title>
<item><title>Kissa &amp; koira</title><link>https://example.org/1</link><guid>u1</guid>
<pubDate>Tue, 05 Mar 2024 00:30:00 +0200</pubDate>
<description><![CDATA[<p>Kissa <b>kehr&auml;&auml;</b>.</p><p>Koira ei.</p>
<script>alert(1)</script>]]></description></item>
<item><title>Pelkkä otsikko</title></item></channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>urn:a:1</id><title>Saun</title>
<updated>2024-03-05T09:30:00Z</updated><summary>Lühike</summary>
<content type="text">Leil on 1 &lt; 2 kuum</content></entry></feed>"""


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_a_saved_page_gives_its_article_alone(save, tmp_path, encoding):
    save("page.html", PAGE.format(*PARAGRAPHS, encoding=encoding).encode(encoding))
    save("page_files/advert.html", "<p>Mainos</p>")
    [page] = read(tmp_path)
    assert page.text.removeprefix("Satamaan sauna\n").splitlines() == PARAGRAPHS
    assert page.metadata == {
        "title": "Satamaan sauna",
        "date": "2024-03-05",
        "url": "https://example.org/sauna",
    }


@pytest.mark.parametrize(
    "content", ["<html><body><p>Sää on hyvä.</p></body>", "<p>Sää on hyvä.</p>"]
)
def test_a_short_page_or_a_fragment_is_read(save, content):
    [page] = read(save("a.html", content))
    assert (page.text, page.metadata) == ("Sää on hyvä.", {})


@pytest.mark.parametrize("content", [" ", "<html><body><script>load()</script></body></html>"])
def test_a_page_with_no_text_says_so(save, content):
    [page] = read(save("a.html", content))
    assert "no article text" in page.error


def test_rss_entries_are_documents_without_markup(save):
    first, second = read(save("news.xml", "\ufeff" + RSS))
    assert (first.id, first.text) == ("u1", "Kissa kehrää.\nKoira ei.")
    assert first.metadata == {
        "title": "Kissa & koira",
        "date": "2024-03-05T00:30:00+02:00",
        "url": "https://example.org/1",
    }
    assert (second.id, second.text) == ("news.xml:2", "Pelkkä otsikko")


def test_atom_gives_the_full_content(save):
    [entry] = read(save("news.atom", ATOM))
    assert entry.text == "Leil on 1 < 2 kuum"
    assert entry.metadata["date"] == "2024-03-05T09:30:00+00:00"


def test_a_feed_that_is_cut_short_says_so(save):
    first, *_, last = read(save("news.rss", RSS[:-40]))
    assert first.id == "u1"
    assert "cut short" in last.error


@pytest.mark.parametrize("content", [" ", "<books><book/></books>"])
def test_other_xml_is_refused(save, content):
    with pytest.raises(VihjeError, match="not an RSS or Atom feed"):
        list(read(save("a.xml", content)))


def test_a_brief_article_comes_without_menus_too(save):
    html = """<html><body><div class="menu"><a href="/">Avaleht</a><a href="/s">Sport</a></div>
    <article><h1>Bolt kasvab</h1><p>Bolt avas uue kontori.</p>
    <div class="teaser"><a href="/t">Tallink koondab</a></div></article></body></html>"""
    [page] = read(save("a.html", html))
    assert page.text == "Bolt kasvab\nBolt avas uue kontori."


def test_a_paragraph_that_begins_like_a_teaser_is_kept(save):
    advice = "Lue lisää kirjoja, kehottaa kirjastonhoitaja tuoreessa <a href='/b'>blogissaan</a>."
    page = f"<html><body><article><p>Lukeminen vähenee.</p><p>{advice}</p></article></body></html>"
    assert "Lue lisää kirjoja" in next(read(save("a.html", page))).text


@pytest.mark.parametrize("heading", ["Kommentit (2)", "Kommenteeri", "12 kommentaari"])
def test_comments_and_lists_of_headlines_are_not_the_article(save, heading):
    body = "".join(f"<p>{line}</p>" for line in PARAGRAPHS)
    teaser = '<li>12.3. <a href="/t">Lakeuden saha hakeutuu konkurssiin</a></li>'
    opinion = (
        "<div><p>Minusta koko hanke on silkkaa rahan haaskausta, kuten aina ennenkin.</p></div>"
    )
    page = f"""<html><body><div class="content"><div><h1>Sauna</h1><h4>Kommentoi</h4>{body}
    <ul>{teaser * 3}</ul><div><h3>{heading}</h3>{opinion * 9}</div></div>
    <div><h2>Arkistosta</h2><p>Vuosi sitten satama irtisanoi kaikki.</p></div></div></body>"""
    lines = next(read(save("a.html", page))).text.splitlines()
    assert [line for line in lines if line not in ("Sauna", "Kommentoi")] == PARAGRAPHS


def test_every_word_of_a_sentence_is_kept(save):
    sentence = "Urakka alkaa <time>tiistaina</time>, kertoo <button>Saha Oy</button> sivullaan."
    [page] = read(save("a.html", f"<html><body><article><p>{sentence}</p></article></body></html>"))
    assert page.text == "Urakka alkaa tiistaina, kertoo Saha Oy sivullaan."


def test_an_entry_is_whole_however_deep_its_markup(save):
    deep = "<div>" * 3000 + '<img alt="a > b"><!-- x -->Koira ei, 1 < 2.'
    entry, _ = read(save("a.rss", RSS.replace("<p>Koira ei.", deep)))
    assert entry.text == "Kissa kehrää.\nKoira ei, 1 < 2."


LEAD, REST = f"<h1>Sauna</h1><p>{PARAGRAPHS[0]}</p>", "<p>{}</p><p>{}</p>".format(*PARAGRAPHS[1:])
CARD = '<div><a href="/t"><h3>Saha kaatuu</h3></a><p>Saha irtisanoo kaikki jo kesällä.</p></div>'
OPINION = "<div><p>Saha menee vielä konkurssiin tämän takia, sanokaa minun sanoneen.</p></div>"


@pytest.mark.parametrize(
    ("between", "after"),
    [
        ("", f"<div>{CARD * 6}</div>"),
        (f"<div>{CARD * 2}</div>", ""),
        ('<p><a href="/t">Saha hakeutuu konkurssiin ensi viikolla</a></p>', ""),
        ('<p>Vaata ka: <a href="/t">Saha koondab</a></p>', ""),
        ("", f"<section><h2>Keskustelu (12)</h2>{OPINION * 5}</section>"),
        ("", f"<div>Lukijoiden kommentit</div>{OPINION * 5}"),
        ("", f'<div class="kommentaarid">{OPINION * 5}</div>'),
        ('<div><h4><a href="#c">Kommentit (3)</a></h4></div>', ""),
        ("<h2>Keskustelu</h2>", ""),
    ],
    ids=range(9),
)
def test_the_whole_article_comes_without_teasers_and_comments(save, between, after):
    [page] = read(save("a.html", f"<html><body><div>{LEAD}{between}{REST}{after}</div></body>"))
    assert "Saha" not in page.text
    assert all(paragraph in page.text for paragraph in PARAGRAPHS)
