"""The two packaged name taggers that do not run the encoder: `fast` and `rules`."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import sources
import targets

from vihje import store
from vihje.encoders.backbone import Backbone
from vihje.encoders.cnn_lstm import CnnLstm
from vihje.encoders.examples import Example
from vihje.formats.corpus import Corpus
from vihje.formats.decoding import read_lines
from vihje.formats.tagged import read_tagged
from vihje.names.baselines.rules import Rules
from vihje.names.calibration import UNCALIBRATED
from vihje.names.fast import Fast
from vihje.names.gold import TYPES
from vihje.text.dictionary import dictionary

LANGUAGES = ["fi", "et"]


def build_fast(
    data: Path, out: Path, examples: Sequence[targets.Example], base: str, epochs: int
) -> None:
    """Beside the examples' subwords, it keeps those of `base` that are dictionary words."""
    known = [*map(dictionary, LANGUAGES)]
    subwords = sorted(filter(str.isalpha, Backbone(base).library_tokenizer.get_vocab()))
    more = [one for one in subwords if any(one in words or one.lower() in words for words in known)]
    options = CnnLstm.Options(base=base, epochs=epochs, batch_size=176, rate=3e-3)
    network = CnnLstm.train([Example(one.words, one.names) for one in examples], options, more)
    tagger = Fast(TYPES, LANGUAGES, UNCALIBRATED, network)
    tagger = tagger.calibrated([*read_tagged(data / "names/turku-dev.tsv")])
    store.save(tagger, out / "names/packaged/fast", "names", "fast")


def build_rules(data: Path, out: Path) -> None:
    """The names of the gold data, and the Estonian ones that were written for the project."""
    _, *lines = read_lines(sources.HERE / "estonian_names.txt")
    rows = (line.strip().split(": ") for line in lines)
    types = {name: kind for kind, names in rows for name in names.split(", ")}
    gold = [*chain(*sources.name_gold(data).values())]
    learnt = Rules.train(Corpus.of(gold, "names"), Rules.Options())
    types |= zip(learnt.names, learnt.types, strict=True)
    rules = Rules(LANGUAGES, [*types], [*types.values()])
    store.save(rules, out / "names/packaged/rules", "names", "rules")
