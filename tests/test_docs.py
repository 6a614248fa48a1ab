"""The manual's examples run, each page's in order in a folder of its own, and its links resolve."""

import json
import logging
import re
import runpy
import shlex
import shutil
import socket
from argparse import ArgumentParser
from contextlib import ExitStack, chdir
from pathlib import Path
from zipfile import ZipFile

import httpx
import pandas as pd
import pymarc
import pytest
from click.testing import CliRunner

import vihje
from vihje import config, training
from vihje.cli import main
from vihje.learning.kernel import Kernel
from vihje.server.running import running

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCED = re.compile(r"(?ms)^```(\w*)\n(.*?)^```$")
# Large encoders, other machines, public data sets, and one line of a class.
ONLY_PARSED = re.compile(r"train names|train sentiment|https://|cluster|DATA/|= field\(")
TEXT, WIND = "Puhurinta Oy rakentaa tuulipuiston.", "http://example.org/wind-power"
SAUNAS = """
@prefix yso-meta: <http://www.yso.fi/onto/yso-meta/> .
@prefix juho-meta: <http://www.yso.fi/onto/juho-meta/> .
@prefix jupo-meta: <http://www.yso.fi/onto/jupo-meta/> .
ex:literature skos:prefLabel "kirjallisuus"@fi ; skos:notation "8" .
<http://www.yso.fi/onto/yso/p94426> skos:prefLabel "saunat"@fi ; skos:notation "59.3" ;
    a skos:Concept, yso-meta:Concept, juho-meta:Concept, jupo-meta:Concept .
"""

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda p: p.relative_to(ROOT).as_posix())
curl = ArgumentParser("curl")
curl.add_argument("url", type=httpx.URL)
curl.add_argument("-d", action="append")


@pytest.fixture(scope="module")
def stand_ins(examples, tmp_path_factory):
    """A folder with a tiny file for each name that the pages leave to their reader."""
    given = {path.name: path.read_text("utf-8") for path in examples.glob("*.*")}
    book = pymarc.Record()
    for tag, code, value in ("245", "a", TEXT), ("650", "0", WIND):
        book.add_field(pymarc.Field(tag, [" ", "7"], [pymarc.Subfield(code, value)]))
    rated = [
        {"text": f"Korvike AS {news} {number}.", "language": "et",
         "organisations": [{"name": "Korvike AS", "sentiment": {"label": label},
                            "events": [{"kind": "fines and sanctions"}] * (label == "negative")}]}
        for number in range(3)
        for news, label in [("sai trahvi", "negative"), ("teenis kasumit", "positive")]
    ]  # fmt: skip
    files = {
        "examples/news.jsonl news.jsonl": "".join(given["news.jsonl"].splitlines(True)[:3]),
        "article.txt news/a.txt inbox/a.txt theses/a.txt": TEXT,
        "yso.ttl yso-2027.ttl koko.ttl ykl.ttl": given["vocabulary.ttl"] + SAUNAS,
        "yso-fi.tsv yso-sv.tsv yso-en.tsv": f"<{WIND}>\ttuulivoima",
        "local-terms.csv": "uri,label_fi\nhttp://example.org/stoves,kiukaat",
        "indexed.tsv ours.tsv": given["indexed.tsv"],
        "held-out.tsv": f"text\tsubjects\tgenre\n{TEXT}\t{WIND}\tnews",
        "books.csv": f"isbn,title,abstract\n1,Tuulivoima,{TEXT}",
        "labels.csv": "label,description\ntalous,raha\nurheilu,kilpailut",
        "gold.jsonl": json.dumps({"text": TEXT, "topics": [{"label": "talous"}]}),
        "unwanted.txt": "saunat",
        "examples/token.txt": "not-a-secret-at-all",
        "labelled.jsonl held-out.jsonl": "\n".join(map(json.dumps, rated)),
        "reviewed.jsonl": json.dumps({"text": TEXT, "subjects": [{"uri": WIND}]}),
        "ariregister.csv": given["register.csv"],
        "new.mrc": book.as_marc().decode(),
        "catalogue.mrc": book.as_marc().decode() * 20,
        "held-out.xml checked.xml": pymarc.record_to_xml(book).decode(),
    }
    with chdir(folder := tmp_path_factory.mktemp("stand-ins")):
        shutil.copytree(examples, "examples")
        for names, text in files.items():
            for path in map(Path, names.split()):
                path.parent.mkdir(exist_ok=True)
                path.write_bytes(text.encode())
        for name in "lihtandmed.zip", "all_companies.zip":
            with ZipFile(name, "w") as packed:
                packed.write("ariregister.csv")
        pd.read_csv("examples/clients.csv").to_excel("clients.xlsx", index=False)
        vihje.train("subjects", "indexed.tsv", "models/yso", vocab="yso.ttl")
        vihje.train("sentiment", "labelled.jsonl", "models/sentiment", method="dummy")
    return folder


@pytest.fixture
def shell(stand_ins, tmp_path, monkeypatch, caplog):
    """Runs a command among the stand-ins. A server stays up until the next one, for `curl`."""
    monkeypatch.chdir(shutil.copytree(stand_ins, tmp_path, dirs_exist_ok=True))
    servers, client, look_up = ExitStack(), httpx.Client(trust_env=False), socket.getaddrinfo

    def loopback_only(host, *arguments, **keywords):
        assert host == "127.0.0.1"
        return look_up(host, *arguments, **keywords)

    def in_background(app, _host, _port):
        servers.close()
        client.base_url = servers.enter_context(running(app, "127.0.0.1", 0))
        raise KeyboardInterrupt

    monkeypatch.setattr("socket.getaddrinfo", loopback_only)
    monkeypatch.setattr("vihje.server.running.running", in_background)
    monkeypatch.setattr("vihje.evaluation.comparison.in_own_process", lambda f, *a: (f(*a), 0))
    # What `vihje serve` sets for its whole process must not outlast the test.
    monkeypatch.setattr("vihje.store.mapped", True)
    monkeypatch.setattr(Kernel, "allowance", Kernel.allowance)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("sys.setswitchinterval", lambda _: None)
    for logger in "vihje.formats", "trafilatura":
        caplog.set_level(logging.NOTSET, logger)

    def run(command):
        match shlex.split(command, comments=True):
            case ["cd", folder]:
                monkeypatch.chdir(folder)
            case ["python", script, *_] if script.endswith(".py"):
                assert (ROOT / script).is_file()
            case ["curl", *words]:
                asked, form = curl.parse_args(words), "application/x-www-form-urlencoded"
                path, body = asked.url.raw_path.decode(), "&".join(asked.d)
                reply = client.post(path, content=body, headers={"Content-Type": form}, timeout=120)
                assert reply.is_success, f"{command}\n{reply.text}"
            case ["vihje", name, *words] if ONLY_PARSED.search(command):
                job = main.commands[name].make_context(name, words).params
                if "layer" in job:
                    check_settings(**job)
            case ["vihje", *words]:
                quick = {"compare": {"folds": 2}}
                result = CliRunner().invoke(main, words, catch_exceptions=False, default_map=quick)
                assert result.exit_code == 0, f"{command}\n{result.output}"

    with servers, client:
        yield run


def check_settings(layer, options, method=None, methods=(), **_):
    kinds = training.methods(layer)
    for chosen in methods or [method or next(iter(kinds))]:
        own = dict(re.findall(r"([\w-]+)=([^,]+)", chosen))
        config.parse(kinds[chosen.partition(":")[0]].Options, options | own)


@each_page
def test_the_examples_run(page, shell, tmp_path):
    variables = {"__name__": "__main__"}
    for language, block in FENCED.findall(page.read_text("utf-8")):
        if language == "python":
            code = compile(block, page.name, "exec")
            if not ONLY_PARSED.search(block):
                exec(code, variables)
        elif language == "toml":
            (tmp_path / "vihje.toml").write_text(block, "utf-8")
            assert config.projects(tmp_path / "vihje.toml")
        elif language == "json":
            record = json.loads(block)
            assert vihje.Document.from_record(record).to_record().keys() >= record.keys()
        else:  # the lines of other programs, `cd vihje` after `git clone`, and output are left
            lines = block.replace("\\\n", "").replace(" && ", "\n")
            for command in re.findall(r"(?m)^(?:vihje|curl|python|cd(?! vihje)) .*", lines):
                shell(command)


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


@each_page
def test_the_links_resolve(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(target).lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_reference_is_that_of_the_docstrings():
    recipe = runpy.run_path(str(ROOT / "recipes" / "reference.py"))
    assert recipe["PAGE"].read_text("utf-8") == recipe["page"](), "Run recipes/reference.py."
