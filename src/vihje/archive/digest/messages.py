"""The digest's fixed phrases. The web app translates them by their codes."""

import json
from pathlib import Path

ENGLISH: dict[str, str] = json.loads(Path(__file__).with_suffix(".json").read_text("utf-8"))


class Message:
    def __init__(self, code: str, **values: object) -> None:
        self.code, self.values = f"digest.{code}", values

    def __str__(self) -> str:
        return ENGLISH[self.code].format_map(self.values)
