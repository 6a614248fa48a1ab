"""How well and how fast organisations are linked: python benchmarks/organisations.py DATA"""

import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

import vihje
from vihje import organisations, store
from vihje.document import Organisation
from vihje.evaluation import evaluate
from vihje.evaluation.result import shown
from vihje.organisations.reading import read_register
from vihje.organisations.register import Register, Rules

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
from organisations_data import identity, make_register, read_table

SPEED_LINES = 1_000
# In a process of its own, so that no word has been seen and no page of the register read.
SPEED = """
import sys, time, vihje, vihje.organisations
documents, start = list(vihje.read(sys.argv[2])), time.process_time()
step = vihje.organisations.load(sys.argv[1], [])
print(time.process_time() - start)
for _ in "cold", "warm":
    start = time.process_time()
    step(documents)
    print(sum(len(one.text.split()) for one in documents) / (time.process_time() - start))
"""


def with_gold(documents, entries):
    codes = {identity(entry.name): entry.code for entry in entries}
    return [
        replace(
            document,
            organisations=[Organisation(n, codes[identity(n)]) for n in document.metadata["right"]],
        )
        for document in documents
    ]


def report(title, gold, model):
    result = evaluate("organisations", gold, register=str(model))
    cells = ["{} ({})".format(*shown(result.metrics[name])) for name in ("precision", "recall")]
    print("|", " | ".join([title, *cells]), "|")


def as_rules(model):
    register = store.load(model, "organisations", organisations.METHODS)
    store.save(Rules(**vars(register)), f"{model}-rules", "organisations", "rules")
    return f"{model}-rules"


def calibration(gold, model):
    step, bins = organisations.load(str(model), []), {0.6: [], 0.8: [], 0.95: []}
    for document, found in zip(gold, step(gold), strict=True):
        right = {one.code for one in document.organisations}
        optional = set(document.metadata.get("optional_codes", ())) - right
        for one in found:
            if one.code and one.code not in optional:
                bins[max(low for low in bins if low <= one.score)].append(one.code in right)
    for low, hits in bins.items():
        print(f"Scores from {low}: {sum(hits)} of {len(hits)} links are right")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--names", default="accurate", help="The tagger.")
def main(data, names):
    tag = vihje.Analyzer(only="names", names=names).batch
    real = data / "register/ee-register.csv"
    dev = tag(vihje.read(data / "register/links-et-dev.jsonl"))
    estonian = with_gold(tag(read_table("et", "-test")), read_register(real))
    finnish = tag(read_table("fi", "-test"))
    entries = make_register(finnish, 0.6, 0, Random(0))
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)

        vihje.train("organisations", real, folder / "real")
        start = time.process_time()
        vihje.train("organisations", [real, data / "register/ee-padding.csv.gz"], folder / "padded")
        compiling = time.process_time() - start
        store.save(Register.of(entries), folder / "finnish", "organisations", "scored")

        print("| Passages, register, method | Precision | Recall |\n|---|---|---|")
        for title, gold in ("links-et-dev", dev), ("Estonian test", estonian):
            for size in "real", "padded":
                report(f"{title}, {size}", gold, folder / size)
                report(f"{title}, {size}, `rules`", gold, as_rules(folder / size))
        report("Finnish test, made up", with_gold(finnish, entries), folder / "finnish")
        calibration(dev + estonian, folder / "padded")

        lines = (data / "text/news-et.txt").read_text(encoding="utf-8").splitlines()[:SPEED_LINES]
        texts = [" ".join(lines[at : at + 20]) for at in range(0, len(lines), 20)]
        records = (json.dumps(one.to_record()) for one in dev + estonian + tag(texts))
        (folder / "news.jsonl").write_text("\n".join(records), encoding="utf-8")
        command = [sys.executable, "-c", SPEED, folder / "padded", folder / "news.jsonl"]
        opening, cold, warm = map(float, subprocess.check_output(command).split())
        print(f"\nThe padded register compiles in {compiling:.1f} s and opens in {opening:.2f} s.")
        print(f"Words a second, names given: {cold:,.0f} at first, {warm:,.0f} once they are seen.")


if __name__ == "__main__":
    main()
