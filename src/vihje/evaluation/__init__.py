"""Score any layer against gold data, compare methods, and report on both."""

from vihje.evaluation.comparison import compare
from vihje.evaluation.result import Estimate, Result, Table
from vihje.evaluation.runs import split
from vihje.evaluation.scoring import evaluate

__all__ = ["Estimate", "Result", "Table", "compare", "evaluate", "split"]
