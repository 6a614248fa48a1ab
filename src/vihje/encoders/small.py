"""Temporary aliases."""

# ruff: noqa
# mypy: ignore-errors
from vihje.encoders.cnn_lstm import CnnLstm as Small

Small.reader = Small.predictor
