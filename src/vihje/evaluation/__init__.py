"""Score any layer against gold data, compare methods, and report on both.

A layer takes part by naming a scorer in its `Layer` record. That is a class derived from
`scorer.BaseScorer`, with two methods:

- `count(gold, predicted)` gives one document's statistics: numbers that can be added up, under
  keys of the layer's own choice. A document with no statistics is not scored.
- `metrics(totals)` turns the sums of those into figures from 0 to 1. The first is the headline,
  which `compare` ranks and tunes by. It runs for every resample, so it must be quick.

`counts.py` has both halves ready for findings that are matched as sets (names, organisations) and
for those that fall into classes (topics, sentiment). Four more members have defaults:

- `tables(sample)` gives breakdowns, each a `Table` that may ask for a plot. `sample.estimate(f)`
  puts intervals on any function of the totals, and `sample.pairs` has the documents themselves.
- `hide(document)` takes the layer out of a gold document before it is predicted.
- `defaults` are analyzer settings that hold unless the caller gives others.
- `meanings` explain the metrics in the report.

A scorer also has `self.gold` (all of it, for the types or classes in use), `self.settings` and
`self.analyzer`, which is loaded on first use. Intervals, `--by`, folds and the text, JSON and HTML
views are the same for every layer.
"""

from vihje.evaluation.comparison import compare
from vihje.evaluation.result import Estimate, Result, Table
from vihje.evaluation.runs import split
from vihje.evaluation.scoring import evaluate

__all__ = ["Estimate", "Result", "Table", "compare", "evaluate", "split"]
