"""Rebuild the packaged encoder and the name taggers from public data.

    python recipes/encoder/build.py DATA WORK [STAGE]...

The stages are teach, distil, finetune, package and taggers, and all run by default. Each leaves a
folder in WORK. The first two need a GPU. To go on from an encoder that you have, put it in
WORK/distilled and begin at finetune, which takes about an hour on one core.

docs/model-card.md lists the data, and says which stages made the packaged weights.
"""

import logging
import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from random import Random

import click
import sources
import taggers
import torch
import transformers
from calibration import calibrated_tagger, sentiment_correction
from network import Network, train
from pack import pack, rounded_table
from pruning import Pruner, keep_layers, keep_subwords
from targets import Example, corrected, unknown
from variation import Variation

from vihje import store
from vihje.document import Document
from vihje.encoders import Encoder
from vihje.encoders.tokens import tokenize
from vihje.encoders.trainer import DEVICE
from vihje.formats.tagged import read_tagged
from vihje.names import open_model

STAGES = "teach", "distil", "finetune", "package", "taggers"
Sources = dict[str, list[Example]]
# How many variations to make of each source. A source goes by its whole name or by its kind.
GOLD_COPIES = {
    **{"fi-names": 1.2, "et-names": 3, "headlines": 2.5, "fi-written": 4, "et-written": 3},
    **{"fi-statements": 9, "et-statements": 8, "sv-statements": 6, "en-statements": 5},
    **{"passages": 1.4, "generated": 0.5, "corpus": 1.5},
    **{"newsmtsc": 0.05, "sentfin": 0.1, "finentity": 0.7},
}
PASS = 0.6  # of those copies, in each pass of fine-tuning
NOT_COMPANIES = "newsmtsc", "sentfin", "corpus"  # their targets are not to be tagged as names


@dataclass(frozen=True)
class Recipe:
    data: Path
    work: Path
    out: Path = Path(__file__).parents[2] / "src" / "vihje"
    teacher: str = "FacebookAI/xlm-roberta-large"
    base: str = "sentence-transformers/LaBSE"
    sentence_encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    second_tagger: str | None = None  # its names are averaged in when fine-tuning
    depth: int = 8
    cuts: tuple[tuple[int, int], ...] = (11, 2688), (10, 2304), (9, 1920), (8, 1536)
    subwords: int = 86_000  # as many as fit in 45 MB
    distilled_text: float = 100  # times the samples in `sources.SAMPLES`
    epochs: int = 10

    def teach(self) -> None:
        """Tune one large encoder on the names, and another on sentiment and events."""
        names, sentiment = Network(self.teacher, 0.1), Network(self.teacher, 0.1)
        gold = self._gold(lambda texts: [*map(unknown, texts)], sources.name_gold(self.data))
        train(names, _varied(gold, seed=0, times=2), 2e-5, 4096)
        names.save(self.work / "names-teacher")

        def label(texts: list[list[str]]) -> list[Example]:  # varying a text needs its names
            return [replace(unknown(one.words), names=one.names) for one in names.label(texts)]

        gold = self._gold(label, sources.sentiment_gold(self.data))
        train(sentiment, _varied(gold, seed=0, times=2), 2e-5, 4096)
        sentiment.save(self.work / "sentiment-teacher")

    def distil(self) -> None:
        """Train the first layers of `base` on the teachers' labels, and prune them meanwhile."""
        teachers = [Network(self.work / f"{task}-teacher") for task in ("names", "sentiment")]
        sentence_encoder = Encoder(self.sentence_encoder, DEVICE)

        def label(texts: list[list[str]]) -> list[Example]:
            vectors = sentence_encoder.embed([*map(" ".join, texts)])
            rows = zip(*(teacher.label(texts) for teacher in teachers), vectors, strict=True)
            return [replace(b, names=a.names, vector=vector) for a, b, vector in rows]

        varied = _varied(self._gold(label, self._documents), seed=1, times=self.epochs)
        texts = [one.words for one in varied]
        texts += chain(*self._unlabelled(self.distilled_text).values())
        examples = label(Random(0).sample(texts, len(texts)))
        student = Network(self.base, vector_size=len(examples[0].vector))
        keep_layers(student, self.depth)
        keep_subwords(student, chain(*texts), self.subwords)
        for number, (heads, neurons) in enumerate(self.cuts):
            pruner = Pruner(student)
            train(student, examples[number :: len(self.cuts)], 3e-4, 24_000, pruner.gather)
            pruner.cut(heads, neurons)
        train(student, examples * self.epochs, 5e-4, 24_000)
        student.save(self.work / "distilled")

    def finetune(self) -> None:
        """Train on the gold labels, with the embedding table rounded as the package has it.

        Whatever has no gold label is trained toward the network's own earlier answer. That keeps
        the sentence vectors in place.
        """
        network = Network(self.work / "distilled")
        gold = self._gold(network.label, self._documents)
        other = {name: network.label(texts) for name, texts in self._unlabelled(1).items()}
        if self.second_tagger:
            predict = open_model(self.second_tagger).predictor("cpu")
            for name in (name for name in other if name[:2] in ("fi", "et")):
                pairs = zip(other[name], predict([one.words for one in other[name]]), strict=True)
                other[name] = [replace(one, names=(one.names + names) / 2) for one, names in pairs]
        embeddings, layers = network.encoder.embeddings, network.encoder.encoder.layer
        table = embeddings.word_embeddings.weight.requires_grad_(False)
        table.copy_(torch.tensor(rounded_table(table.cpu().numpy())))
        train(network, _varied(gold, seed=1, times=PASS), 1e-4, 1536)
        for module in embeddings, *layers[: len(layers) // 4]:  # to save time
            module.requires_grad_(False)
        rest = [*chain(*other.values())]
        for seed, rate in (2, 1.2e-4), (3, 8e-5):
            sample = Random(seed).sample(rest, int(PASS * len(rest)))
            train(network, _varied(gold, seed, PASS) + sample, rate, 1536)
        network.save(self.work / "finetuned")

    def package(self) -> None:
        """Keep the commonest subwords, calibrate the heads, and write them into the package."""
        network, folder = Network(self.work / "finetuned"), self.work / "final"
        keep_subwords(network, sources.words(self.data), self.subwords)
        network.save(folder)
        pack(folder, self.work / "uncalibrated")
        encoder = Encoder(str(self.work / "uncalibrated"))
        tagger = calibrated_tagger(encoder, [*read_tagged(self.data / "names/turku-dev.tsv")])
        scale, shift = sentiment_correction(encoder, sources.sentiment_dev(self.data))
        head = network.heads["sentiment"].cpu().requires_grad_(False)
        head.weight.mul_(torch.tensor(scale)[:, None])
        head.bias.mul_(torch.tensor(scale)).add_(torch.tensor(shift))
        network.save(folder)
        pack(folder, self.out / "encoders/packaged")
        store.save(tagger, self.work / "accurate", "names", "accurate")
        (self.out / "names/packaged/accurate").mkdir(parents=True, exist_ok=True)
        shutil.copy(self.work / "accurate" / store.CARD, self.out / "names/packaged/accurate")

    def taggers(self) -> None:
        """Distil the `fast` tagger from the encoder, and list the names that `rules` knows."""
        network = Network(self.work / "finetuned")
        gold = self._gold(network.label, self._documents)
        texts = chain(*self._unlabelled(self.distilled_text / 10).values())
        examples = _varied(gold, seed=3, times=self.epochs / 2) + network.label([*texts])
        taggers.build_fast(self.data, self.out, examples, self.base, 2 * self.epochs)
        taggers.build_rules(self.data, self.out)

    @cached_property
    def _documents(self) -> dict[str, list[Document]]:
        return sources.name_gold(self.data) | sources.sentiment_gold(self.data)

    def _gold(self, label, documents: dict[str, list[Document]]) -> Sources:
        """Each source's documents as `label` answers them, corrected by their gold."""
        return {
            name: [
                corrected(example, document, are_companies=name[3:] not in NOT_COMPANIES)
                for example, document in zip(label([*map(_words, part)]), part, strict=True)
            ]
            for name, part in documents.items()
            if part
        }

    def _unlabelled(self, scale: float) -> dict[str, list[list[str]]]:
        texts = sources.unlabelled(self.data, scale).items()
        return {name: [words for t in part if (words := tokenize(t).words)] for name, part in texts}


def _words(document: Document) -> list[str]:
    return tokenize(document.text).words


def _varied(gold: Sources, seed: int, times: float) -> list[Example]:
    variation = Variation(gold, seed)
    copies = {name: times * (GOLD_COPIES.get(name) or GOLD_COPIES[name[3:]]) for name in gold}
    return [one for name in gold for one in variation.sample(name, gold[name], copies[name])]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
@click.argument("stages", nargs=-1, type=click.Choice(STAGES))
@click.option("--second-tagger", help="A names model to learn from as well, when fine-tuning.")
def main(data: Path, work: Path, stages: tuple[str, ...], second_tagger: str | None) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    transformers.logging.set_verbosity_error()  # or it reports our heads as unexpected
    torch.manual_seed(0)
    recipe = Recipe(data, work, second_tagger=second_tagger)
    for stage in stages or STAGES:
        getattr(recipe, stage)()


if __name__ == "__main__":
    main()
