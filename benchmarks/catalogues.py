"""Vocabulary search and MARC: python benchmarks/catalogues.py DATA_FOLDER [SUBJECTS_MODEL]

With a model of finna-train it also shows what each threshold would write into a catalogue.
"""

import random
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pymarc import Field, Indicators, Record, Subfield

import vihje
from vihje.document import Subject
from vihje.formats import write
from vihje.vocabulary import read_vocabulary
from vihje.vocabulary.search import Search


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def swapped(label, generator):
    at = generator.randrange(len(label) - 1)
    return label[:at] + label[at + 1] + label[at] + label[at + 2 :]


def searching(data):
    vocabulary, generator = read_vocabulary(data / "yso-fi.tsv"), random.Random(0)
    search, seconds = timed(Search, vocabulary)
    print(f"Index of {len(vocabulary):,} concepts: {seconds:.1f} s")
    concepts = generator.sample([c for c in vocabulary if len(c.label("fi")) > 3], 300)
    typings = {
        "in capitals": str.upper,
        "two letters swapped": lambda label: swapped(label, generator),
        "first two thirds": lambda label: label[: -(len(label) // 3)],
    }
    for name, typed in typings.items():
        results = [timed(search, typed(c.label("fi"))) for c in concepts]
        found = [
            [h.concept == c for h in hits] for c, (hits, _) in zip(concepts, results, strict=True)
        ]
        first, listed = np.mean([any(f[:1]) for f in found]), np.mean([*map(any, found)])
        milliseconds = 1000 * np.percentile([seconds for _, seconds in results], 95)
        print(f"{name}: first {first:.2f}, in ten {listed:.2f}, 95% within {milliseconds:.0f} ms")


def as_marc(document):
    title = Field("245", Indicators("0", "0"), [Subfield("a", document.text)])
    headings = [
        Field("650", Indicators(" ", "7"), [Subfield("0", s.uri)]) for s in document.subjects
    ]
    return Record(fields=[title, *headings], force_utf8=True).as_marc()


def cataloguing(documents, folder):
    (folder / "in.mrc").write_bytes(b"".join(map(as_marc, documents)))
    write(vihje.read(folder / "in.mrc"), folder / "in.xml")
    heading = [Subject("http://example.org/new", "uusi", 1.0)]
    for suffix in "mrc", "xml":
        records = (replace(d, subjects=heading) for d in vihje.read(folder / f"in.{suffix}"))
        _, seconds = timed(write, records, folder / f"out.{suffix}")
        print(f"{suffix}: {len(documents) / seconds:,.0f} records a second, read and written")


def thresholds(documents, model):
    results = vihje.Analyzer(subjects=model, only="subjects", language="fi").stream(documents)
    scores, right = np.transpose([
        (subject.score, subject.uri in {gold.uri for gold in document.subjects})
        for document, result in zip(documents, results, strict=True)
        for subject in result.subjects
    ])  # fmt: skip
    for threshold in 0, 0.3, 0.5, 0.7:
        kept = right[scores >= threshold]
        print(
            f"{threshold}: {len(kept) / len(documents):.2f} a record, precision {kept.mean():.2f}"
        )


if __name__ == "__main__":
    data = Path(sys.argv[1], "subjects")
    titles = list(vihje.read(data / "finna-dev.tsv"))
    searching(data)
    with TemporaryDirectory() as folder:
        cataloguing(titles, Path(folder))
    for model in sys.argv[2:]:
        thresholds(titles, model)
