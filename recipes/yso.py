"""Build a general Finnish YSO model: python recipes/yso.py FOLDER_OR_ADDRESS --out models/yso

The source is the National Library of Finland's Annif-corpora. docs/yso.md has the details.
"""

import argparse
import logging
import re
import shutil
import sys
from functools import partial
from http.client import HTTPException
from itertools import count, takewhile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.error import HTTPError
from urllib.request import urlopen

from vihje import store, training
from vihje.errors import VihjeError, problem
from vihje.vocabulary import read_vocabulary

VOCABULARIES = "vocab/yso-skos.ttl", "vocab/yso-ysoplaces-cicero-fi.tsv", "vocab/yso-fi.tsv"
PART, WHOLE = "training/yso-finna-fi-{:02}.tsv.gz", "training/yso-finna-fi.tsv.gz"


def from_folder(folder, name):
    return folder / name if (folder / name).is_file() else None


def download(address, folder, name):
    """The file, or None if the server has no such one."""
    url, path = f"{address}/{name}", folder / PurePosixPath(name).name
    try:
        with urlopen(url, timeout=60) as response, path.open("wb") as file:
            print(f"Downloading {url}", file=sys.stderr)
            shutil.copyfileobj(response, file)
            if response.length:
                raise HTTPException("the connection closed early")
    except (OSError, HTTPException) as error:
        if isinstance(error, HTTPError) and error.code == 404:
            return None
        raise problem(url, str(error), "Try again, or give a clone as a folder.") from error
    return path


def content(fetch, name):
    """A symbolic link is served as a file that holds its target, and is cloned so on Windows."""
    path = fetch(name)
    text = path.read_text("latin-1") if path and path.stat().st_size < 300 else ""
    if text.startswith("version https://git-lfs"):
        raise problem(name, "this is only a pointer of Git LFS", "Run `git lfs pull` in a clone.")
    if re.fullmatch(r"\w[\w.-]+\s*", text):
        return fetch(str(PurePosixPath(name).with_name(text.strip())))
    return path


def build(source, out, vocab=None):
    store.check_target(out)
    with TemporaryDirectory() as downloads:
        if re.match("https?://", source):
            address = source.rstrip("/").removesuffix(".git")
            if re.fullmatch(r"https://github\.com/[^/]+/[^/]+", address):
                address += "/raw/HEAD"
            find = partial(content, partial(download, address, Path(downloads)))
        else:
            find = partial(content, partial(from_folder, Path(source)))
        remedy = "Give the top folder or the address of Annif-corpora."
        if not (vocab := vocab or next(filter(None, map(find, VOCABULARIES)), None)):
            raise problem(source, f"there is no {VOCABULARIES[0]}", remedy)
        read_vocabulary(vocab)  # a fault in it should show before the long downloads
        parts = list(takewhile(bool, (find(PART.format(number)) for number in count(1))))
        if not all(parts := parts or [find(WHOLE)]):
            raise problem(source, f"there is no {PART.format(1)}", remedy)
        training.train("subjects", parts, out, vocab=str(vocab), language="fi")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="a clone of Annif-corpora, or its address")
    parser.add_argument("--out", default="models/yso", help="the folder for the model")
    parser.add_argument("--vocab", help="another release of YSO than the one in the source")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    try:
        build(**vars(arguments))
    except VihjeError as error:
        sys.exit(f"Error: {error}")
    print(f"The model is in {arguments.out}.", file=sys.stderr)
