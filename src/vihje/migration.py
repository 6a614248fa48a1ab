"""Model format 1 differs from format 2 only in names, which `migration.toml` lists."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Renames:
    """Each table maps old names to new ones. `fields` has one for each class, by its new name."""

    classes: dict[str, str] = field(default_factory=dict)
    fields: dict[str, dict[str, str]] = field(default_factory=dict)
    tensors: dict[str, str] = field(default_factory=dict)

    def applied(self, kind: str, stored: Mapping[str, Any]) -> Iterator[tuple[str, str, Any]]:
        """The present name, the stored name and the value of each field of a stored class."""
        for name, value in stored.items():
            if name == "shapes":
                value = {self._tensor(tensor): shape for tensor, shape in value.items()}
            yield self.fields.get(kind, {}).get(name, name), name, value

    def _tensor(self, name: str) -> str:
        return ".".join(self.tensors.get(part, part) for part in name.split("."))


@cache
def renames_since(version: int) -> Renames:
    if version > 1:
        return Renames()
    return Renames(**tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")))
