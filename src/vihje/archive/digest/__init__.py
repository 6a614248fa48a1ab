"""The morning digest: an archive's latest news on the companies of a watch list."""

from vihje.archive.digest.report import Digest, compile_digest
from vihje.archive.digest.watch import read_watch_list

__all__ = ["Digest", "compile_digest", "read_watch_list"]
