"""How labels and other short texts that people type are compared, and shown on a terminal."""

import re
import unicodedata

CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def normalise(text: str) -> str:
    """The text with its letters composed, single spaces between its words and none around it."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def label_key(label: str) -> str:
    """A key that labels share if they differ only in letter case, spacing or Unicode form."""
    return normalise(label).casefold()


def printable(line: str) -> str:
    """The line without the control characters that a terminal would obey."""
    return CONTROLS.sub("\ufffd", line)
