"""Temporary aliases."""

# ruff: noqa
# mypy: ignore-errors
from vihje.encoders.backbone import Backbone as Base
