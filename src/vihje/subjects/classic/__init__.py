"""The methods of Kerppola (2020), under their names."""

from vihje.subjects.classic.ensemble import MEMBERS, Ensemble, NnEnsemble

METHODS = {**MEMBERS, "ensemble": Ensemble, "nn-ensemble": NnEnsemble}
