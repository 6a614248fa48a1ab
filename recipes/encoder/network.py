"""An encoder from transformers with the three linear heads, and the loop that trains it."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from targets import CLASSES, EVENTS, TAGS, Example, predicted
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from vihje.encoders.checkpoint import Checkpoint
from vihje.encoders.tokens import sentence_starts
from vihje.encoders.trainer import BFLOAT16, DEVICE
from vihje.encoders.windows import windows
from vihje.text.tokens import normalise_word

log = logging.getLogger("vihje")
# Longer than a window in use, so that a labelled article is seldom cut off from its news.
MAX_LENGTH = 382
VECTOR_WEIGHT = 0.7  # for each word, of the sentence vector's relative squared error
PARTS = 3  # of a batch, each of texts of one length
WARM_UP, DECAY = 0.04, 0.6  # the shares of steps in which the rate rises and falls


class Outputs(NamedTuple):
    names: Tensor  # a row for each word of the batch
    sentiment: Tensor
    vectors: Tensor  # a row for each text


class Network(nn.Module):
    """Reads a hub name or a folder, and saves a folder that `pack.py` and Vihje can read."""

    def __init__(self, name: str | Path, dropout: float = 0, vector_size: int = 384) -> None:
        super().__init__()
        options = {"hidden_dropout_prob": dropout, "attention_probs_dropout_prob": 0}
        self.encoder = AutoModel.from_pretrained(name, add_pooling_layer=False, **options)
        sizes = {"names": len(TAGS), "sentiment": len(CLASSES), "embedding": vector_size}
        file = Path(name) / "model.safetensors"
        saved = load_file(file) if file.exists() else {}
        heads = {k.removeprefix("heads."): x for k, x in saved.items() if k.startswith("heads.")}
        sizes |= {head: len(heads[f"{head}.bias"]) for head in sizes if heads}
        width = self.encoder.config.hidden_size
        self.heads = nn.ModuleDict({head: nn.Linear(width, size) for head, size in sizes.items()})
        self.heads.load_state_dict(heads, strict=False)
        self.use(Checkpoint(str(name)).tokenizer())
        self.to(DEVICE)

    def use(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer, (self._cls, self._sep) = tokenizer, tokenizer.encode("").ids
        self.subwords = lru_cache(maxsize=1 << 20)(self._subwords)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        tensors = self.encoder.state_dict() | self.heads.state_dict(prefix="heads.")
        save_file(tensors, folder / "model.safetensors", {"format": "pt"})
        self.encoder.config.update({"names": TAGS, "sentiment": CLASSES})
        self.encoder.config.to_json_file(folder / "config.json", use_diff=False)
        self.tokenizer.save(str(folder / "tokenizer.json"))

    def forward(self, texts: Sequence[Sequence[str]]) -> Outputs:
        split = [[*map(self.subwords, words)] for words in texts]
        rows = [[self._cls, *islice(chain(*words), MAX_LENGTH), self._sep] for words in split]
        length = -(-max(map(len, rows)) // 4) * 4  # each new shape costs time
        padding = self.encoder.config.pad_token_id
        ids = torch.tensor([row + [padding] * (length - len(row)) for row in rows], device=DEVICE)
        mask = (torch.arange(length) < torch.tensor([*map(len, rows)])[:, None]).to(DEVICE)
        firsts = [
            number * length + np.cumsum([1, *map(len, words[:-1])]).clip(max=MAX_LENGTH)
            for number, words in enumerate(split)
        ]
        with torch.autocast(DEVICE, torch.bfloat16, enabled=BFLOAT16):
            states = self.encoder(ids, mask).last_hidden_state.float()
        words = states.flatten(0, 1)[np.concatenate(firsts)]
        means = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        heads = self.heads
        return Outputs(heads["names"](words), heads["sentiment"](words), heads["embedding"](means))

    def cut(self, words: Sequence[str]) -> list[slice]:
        """Parts that the network can take, which end where sentences do if they can."""
        firsts = np.cumsum([0, *(len(self.subwords(word)) for word in words)])
        plan = windows(firsts[-1], MAX_LENGTH - 30, 0, firsts[sentence_starts(words)].tolist())
        parts = (slice(*firsts.searchsorted([read.start, read.stop])) for read, _ in plan)
        return [part for part in parts if part.start < part.stop]

    def batches(self, texts: Sequence[Sequence[str]], size: int) -> Iterator[list[int]]:
        """The numbers of texts of like length, about `size` subwords at a time."""
        by_length = defaultdict(list)
        for number, words in enumerate(texts):
            length = sum(len(self.subwords(word)) for word in words) + 2
            step = 4 if length < 64 else 16
            length = -(-length // step) * step
            by_length[length].append(number)
            if len(by_length[length]) * length >= size:
                yield by_length.pop(length)
        yield from by_length.values()

    @torch.no_grad()
    def label(self, texts: Sequence[list[str]]) -> list[Example]:
        """Each text with this network's probabilities, and its vector if it was read in one go."""
        self.eval()
        owners = [
            (number, words[at]) for number, words in enumerate(texts) for at in self.cut(words)
        ]
        parts, done, examples = [words for _, words in owners], {}, {}
        for batch in self.batches(parts, 16_000 if DEVICE == "cuda" else 1000):
            names, sentiment, vectors = self([parts[at] for at in batch])
            sentiment = torch.cat(
                [sentiment[:, :EVENTS].softmax(1), sentiment[:, EVENTS:].sigmoid()], 1
            )
            sizes = [len(parts[at]) for at in batch]
            outputs = zip(
                names.softmax(1).split(sizes), sentiment.split(sizes), vectors, strict=True
            )
            for at, output in zip(batch, outputs, strict=True):
                done[at] = predicted(parts[at], *(x.cpu().numpy() for x in output))
        for at, (number, _) in enumerate(owners):
            examples[number] = examples[number].then(done[at]) if number in examples else done[at]
        return [*examples.values()]

    def _subwords(self, word: str) -> list[int]:
        ids = self.tokenizer.encode(f" {normalise_word(word)}", add_special_tokens=False).ids
        return ids[:24] or [self._sep]


def loss(network: Network, batch: Sequence[Example]) -> Tensor:
    """The sum over a batch, in which a word's name tag weighs 1."""

    def stacked(arrays: Iterable[np.ndarray]) -> Tensor:
        return torch.tensor(np.concatenate([*arrays]), dtype=torch.float32, device=DEVICE)

    names, sentiment, vectors = network([example.words for example in batch])
    tags, gold = stacked(x.names for x in batch), stacked(x.sentiment for x in batch)
    total = functional.cross_entropy(names, tags.nan_to_num(), reduction="sum")
    labels, events = gold.nan_to_num().tensor_split([EVENTS], dim=1)
    of_labels = functional.cross_entropy(sentiment[:, :EVENTS], labels, reduction="none")
    of_events = functional.binary_cross_entropy_with_logits(
        sentiment[:, EVENTS:], events, gold[:, EVENTS:].isfinite().float(), reduction="none"
    )
    total += stacked(x.weights for x in batch) @ (of_labels + of_events.sum(1))
    if known := [at for at, example in enumerate(batch) if example.vector is not None]:
        gold = stacked(batch[at].vector[None] for at in known)
        errors = (vectors[known] - gold).square().sum(1) / gold.square().sum(1)
        total += VECTOR_WEIGHT * errors @ stacked([len(batch[at].words) + 4] for at in known)
    return total


def train(
    network: Network,
    examples: Sequence[Example],
    rate: float,
    batch_size: int,
    after_backward: Callable[[], None] = lambda: None,
) -> None:
    """One pass by AdamW. `batch_size` is in subwords."""
    examples = [
        example.rows(at) if len(parts) > 1 else example
        for example in Random(0).sample(examples, len(examples))
        for parts in [network.cut(example.words)]
        for at in parts
    ]
    batches = [*network.batches([example.words for example in examples], batch_size // PARTS)]
    Random(0).shuffle(batches)
    trained = [tensor for tensor in network.parameters() if tensor.requires_grad]
    optimizer = torch.optim.AdamW(trained, rate, betas=(0.9, 0.98), fused=True)
    steps = -(-len(batches) // PARTS)
    network.train()
    for step in range(steps):
        rising, falling = (step + 1) / steps / WARM_UP, (1 - step / steps) / DECAY
        optimizer.param_groups[0]["lr"] = rate * min(rising, 1, falling)
        total = 0.0
        for batch in batches[PARTS * step : PARTS * (step + 1)]:
            value = loss(network, [examples[at] for at in batch]) / batch_size
            value.backward()
            total += value.item()
        after_backward()
        nn.utils.clip_grad_norm_(trained, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        if step % 50 == 0:
            log.info("Step %d of %d: loss %.4f", step, steps, total)
