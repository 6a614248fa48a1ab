"""The one way in which labels, and other short texts that people type, are compared."""

import unicodedata


def normalise(text: str) -> str:
    """The text with its letters composed, single spaces between its words and none around it."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def label_key(label: str) -> str:
    """A key that labels share if they differ only in letter case, spacing or Unicode form."""
    return normalise(label).casefold()
