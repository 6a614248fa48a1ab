"""Temporary aliases."""

# ruff: noqa
# mypy: ignore-errors
from vihje.encoders.subwords import SubwordTokenizer as Pieces
