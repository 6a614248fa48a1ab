"""Keywords against YAKE and librarians' subjects, and base forms against a treebank's lemmas.

python benchmarks/keywords.py DATA [--yake-python PYTHON_THAT_HAS_YAKE]
"""

import json
import subprocess
import time
from pathlib import Path

import click

import vihje
from vihje.evaluation.result import format_cell
from vihje.evaluation.sample import Sample
from vihje.keywords.ranking import Keywords
from vihje.text.base_form import base_form
from vihje.text.morphology import lemma
from vihje.text.tokens import WORD

HELD_OUT = 1000  # the last documents; the weights were chosen on the others
YAKE = """
import json, sys, time, yake
texts, extractor = json.load(sys.stdin), yake.KeywordExtractor(lan="fi", n=int(sys.argv[1]), top=10)
start = time.process_time()
found = [[phrase for phrase, _ in extractor.extract_keywords(text)] for text in texts]
json.dump([found, time.process_time() - start], sys.stdout)
"""


def lemmatized(text):
    return WORD.sub(lambda word: lemma(word[0], "fi"), text)


def key(phrase):
    """A phrase and a label are the same if their lemmas are, so no system loses by inflection."""
    return lemmatized(phrase.partition(" (")[0].lower()).lower()


def run_vihje(documents):
    step = Keywords(10, 0)
    step([vihje.Document("Kissat kehräävät.", language="fi")])  # opens the dictionary
    start = time.process_time()
    found = step([vihje.Document(document.text, language="fi") for document in documents])
    return [[keyword.text for keyword in one] for one in found], time.process_time() - start


def run_yake(python, texts, longest):
    command = [python, "-c", YAKE, str(longest)]
    return json.loads(subprocess.check_output(command, input=json.dumps(texts), text=True))


def score(documents, found, labels):
    def count(document, phrases):
        gold = {key(labels[s.uri]) for s in document.subjects if s.uri in labels}
        hits = [phrase in gold for phrase in dict.fromkeys(map(key, phrases))][:5]
        f1 = 2 * sum(hits) / max(len(hits) + len(gold), 1)
        return {"first": any(hits[:1]), "f1": f1} if gold else {}

    sample = Sample(list(zip(documents, found, strict=True)), count)
    return sample.estimate(lambda totals: {name: totals[name] / len(sample) for name in totals})


def read_labels(data):
    lines = (data / "subjects/yso-fi.tsv").read_text(encoding="utf-8").splitlines()
    return {uri.strip("<>"): label for uri, label, *_ in (line.split("\t") for line in lines)}


def compare_base_forms(data):
    lines = (data / "text/fi_tdt-ud-dev.conllu").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if "\tPROPN\t" in line]
    print(f"\n| Base form of {len(rows):,} proper nouns | Right |\n|---|---|")
    for name, method in {
        "`base_form`": lambda word: base_form([word], "fi"),
        "the dictionary's lemma": lambda word: lemma(word, "fi"),
        "the word as it is": str,
    }.items():
        right = sum(method(row[1]).lower() == row[2].replace("#", "").lower() for row in rows)
        print(f"| {name} | {right / len(rows):.3f} |")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--yake-python")
def main(data, yake_python):
    everything = list(vihje.read(data / "subjects/library-train.tsv"))
    tuning, documents = everything[:-HELD_OUT], everything[-HELD_OUT:]
    labels, texts = read_labels(data), [document.text for document in documents]
    print(f"Vihje's first 1,000 documents take {run_vihje(tuning[:1000])[1]:.1f} s.\n")
    run_vihje(tuning[1000:])
    runs = {"Vihje": run_vihje(documents)}
    if yake_python:
        runs |= {
            "YAKE, up to 3 words (its default)": run_yake(yake_python, texts, 3),
            "YAKE, single words": run_yake(yake_python, texts, 1),
            "YAKE, single words, on lemmas": run_yake(yake_python, [*map(lemmatized, texts)], 1),
        }
    print("| | Precision@1 | F1@5 | Documents a second |\n|---|---|---|---|")
    for name, (found, seconds) in runs.items():
        cells = [
            "{} ({})".format(*format_cell(s)) for s in score(documents, found, labels).values()
        ]
        print("|", " | ".join([name, *cells, f"{len(texts) / seconds:,.0f}"]), "|")
    compare_base_forms(data)


if __name__ == "__main__":
    main()
