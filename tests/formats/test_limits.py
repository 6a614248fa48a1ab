"""Input past a limit is refused, in a process that may not take much memory."""

import gzip
import json
import subprocess
import sys
import zipfile

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")

READER = """
import json, resource, sys
from pathlib import Path
from vihje import VihjeError, read
from vihje.config import Settings
from vihje.organisations.reading import read_register

taken = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (taken + (800 << 20),) * 2)
readers, found = {"register": read_register, "config": Settings.load}, {}
for path in Path(sys.argv[1]).iterdir():
    reader = readers.get(path.name.split(".")[0], read)
    try:
        found[path.name] = getattr(next(reader(path)), "error", None)
    except (VihjeError, MemoryError, RecursionError) as error:
        found[path.name] = repr(error)
print(json.dumps(found))
"""
MEGABYTE = b"a" * (1 << 20)


def endless(start=b""):
    """Four gigabytes, in a few megabytes of gzip."""
    return gzip.compress(start) + gzip.compress(MEGABYTE) * 4000


def zipped(member, content, stated=None):
    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, content)
            archive.getinfo(member).file_size = stated or len(content)

    return write


def feed(prologue, text):
    item = f"<item><description>{text}</description></item>"
    return f'{prologue}<rss version="2.0"><channel>{item}</channel></rss>'


WORD, SHEET = "word/document.xml", "xl/worksheets/sheet1.xml"
STRAY_ODS = b"""<table:table ><table:table-row table:number-rows-repeated="900000"/>
<table:table-row><table:table-cell table:number-columns-repeated="90"/>
<table:table-cell office:value-type="string">"""
CASES = {
    "bomb.txt.gz": (endless(), "larger than 50 MB"),
    "bomb.html.gz": (endless(), "larger than 50 MB"),
    "bomb.rss.gz": (endless(), "larger than 200 MB"),
    "bomb.pdf.gz": (endless(), "larger than 500 MB"),
    "line.csv.gz": (endless(b"id,text\n1,"), "line 2: it is larger than 50 MB"),
    "line.jsonl.gz": (endless(b'{"text": "'), "line 1: it is larger than 200 MB"),
    "register.json.gz": (endless(b'[{"names": "'), "one company: it is larger"),
    "register.zip": (zipped("a.csv", MEGABYTE, 1 << 31), "unpacked: it is larger"),
    "bomb.docx": (zipped(WORD, MEGABYTE, 1 << 30), "unpacked: it is larger"),
    "bomb.xlsx": (zipped(SHEET, MEGABYTE, 1 << 30), "unpacked: it is larger"),
    "understated.docx": (zipped(WORD, MEGABYTE, 10), "cannot be read"),
    "understated.xlsx": (zipped(SHEET, MEGABYTE, 10), "cannot be read"),
    "stray.xlsx": (
        zipped(SHEET, b'<c r="A1"><v/></c><c r="ZZ900000" t="s"><v/></c>'),
        "900,000 rows long and 702",
    ),
    "stray.ods": (zipped("content.xml", STRAY_ODS), "rows long and 91 columns"),
    "deep.docx": (zipped(WORD, b"<p>" * 100_000), "nested over 1000 deep"),
    "entities.docx": (zipped(WORD, b'<!DOCTYPE p [<!ENTITY a "b">]><p/>'), "declares entities"),
    "entities.rss": (
        feed(f'<!DOCTYPE r [\n<!ENTITY a "{"a" * 99_999}">\n]>', "&a;" * 99_999),
        "declares entities",
    ),
    "deep.json": ("[" * 100_000, "nested too deep"),
    "deep.jsonl": ('{"text": "a", "b": ' + "[" * 500 + "]" * 500 + "}", "nested over 100 deep"),
    "deep.html": ("<p>Alku</p>" + "<div>" * 300 + "<p>Loppu</p>", "nested over 256 deep"),
    "wide.html": ("<br>" * 600_000, "over 500,000 tags"),
    "config.toml": ("topics = " + "[" * 100_000, "Mend the TOML"),
}


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, (content, _) in CASES.items():
        if callable(content):
            content(folder / name)
        else:
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return json.loads(subprocess.check_output([sys.executable, "-c", READER, folder]))


@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_with_its_name_and_the_limit(errors, name):
    assert name in errors[name]
    assert CASES[name][1] in errors[name]
