"""The methods of Kerppola (2020), under their names."""

from vihje.subjects.baselines.ensemble import BASELINES

__all__ = ["BASELINES"]
