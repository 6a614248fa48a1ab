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
from vihje.evaluation.result import format_cell
from vihje.organisations.baselines.rules import Rules
from vihje.organisations.reading import read_register
from vihje.organisations.register import Register

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
from organisations_data import identity, make_register, read_table

SPEED_LINES = 1_000
# In a process of its own, so that no word has been seen and no page of the register read.
SPEED = """
import sys, time, vihje, vihje.organisations
documents, start = list(vihje.read(sys.argv[2])), time.process_time()
step = vihje.organisations.load([sys.argv[1]])
print(time.process_time() - start)
for _ in "cold", "warm":
    start = time.process_time()
    step(documents)
    print(sum(len(one.text.split()) for one in documents) / (time.process_time() - start))
"""


def with_codes(document, codes):
    return replace(document, organisations=[Organisation(code, code) for code in codes if code])


def from_table(documents, entries):
    codes = {identity(entry.name): entry.code for entry in entries}
    return [with_codes(d, [codes[identity(n)] for n in d.metadata["right"]]) for d in documents]


def from_feed(document):
    codes = [company.get("code") for company in document.metadata["companies"]]
    return with_codes(document, [*codes, *document.metadata.get("other_codes", ())])


def report(title, gold, model):
    """One row of the table: the scorer, and the study's rules on the same register."""
    if not Path(rules := f"{model}-rules").exists():
        register = store.load(model, "organisations", organisations.METHODS)
        store.save(Rules(**vars(register)), rules, "organisations", "rules")
    scored, ruled = (
        [format_cell(result.metrics[name]) for name in ("precision", "recall")]
        for result in (evaluate("organisations", gold, register=str(m)) for m in (model, rules))
    )
    cells = [f"{value} ({interval})" for value, interval in scored]
    print("|", " | ".join([title, *cells, " / ".join(value for value, _ in ruled)]), "|")


def calibration(gold, model):
    bins = {0.6: [], 0.8: [], 0.95: []}
    results = vihje.Analyzer(only="organisations", register=str(model), jobs=1).batch(gold)
    for document, result in zip(gold, results, strict=True):
        right = {one.code for one in document.organisations}
        optional = set(document.metadata.get("optional_codes", ())) - right
        for one in result.organisations:
            if one.code and one.code not in optional:
                bins[max(low for low in bins if low <= one.score)].append(one.code in right)
    for low, hits in bins.items():
        print(f"Scores from {low}: {sum(hits)} of {len(hits)} links are right")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--names", default="accurate", help="The tagger.")
def main(data, names):
    tag = vihje.Analyzer(only="names", names=names, jobs=1).batch
    ee, fi = data / "register/ee-register.csv", data / "register/fi-register.csv"
    feeds = [*map(from_feed, tag(vihje.read(data / "news/feeds-fi-dev.jsonl")))]
    dev = tag(vihje.read(data / "register/links-et-dev.jsonl"))
    estonian = from_table(tag(read_table("et", "-test")), read_register(ee))
    finnish = tag(read_table("fi", "-test"))
    entries = make_register(finnish, 0.6, 0, Random(0))
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, files in {"fi": fi, "ee": ee, "both": [fi, ee]}.items():
            vihje.train("organisations", files, folder / name)
        start = time.process_time()
        vihje.train("organisations", [ee, data / "register/ee-padding.csv.gz"], folder / "padded")
        compiling = time.process_time() - start
        store.save(Register.of(entries), folder / "made-up", "organisations", "scored")

        print("| Texts | Register | Precision | Recall | `rules` |\n|---|---|---|---|---|")
        for title, gold, registers in (
            ("feeds-fi-dev", feeds, ["fi", "both"]),
            ("links-et-dev", dev, ["ee", "both", "padded"]),
            ("Written Estonian", estonian, ["ee", "padded"]),
            ("Written Finnish", from_table(finnish, entries), ["made-up"]),
        ):
            for name in registers:
                report(f"{title} | {name}", gold, folder / name)
        calibration(feeds + dev + estonian, folder / "both")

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
