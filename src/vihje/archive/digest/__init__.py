"""The morning digest: an archive's latest news on the companies of a watch list."""

from vihje.archive.digest.report import Digest, compile_digest
from vihje.archive.digest.views import STYLE, WRITERS, render_html
from vihje.archive.digest.watch import Client, read_watch_list

__all__ = [
    "STYLE",
    "WRITERS",
    "Client",
    "Digest",
    "compile_digest",
    "read_watch_list",
    "render_html",
]
