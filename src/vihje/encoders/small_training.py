"""The small network in PyTorch."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vihje.encoders.base import Base
from vihje.encoders.fitting import DEVICE, cross_entropy, fit, padded, shuffled
from vihje.encoders.network import word_table
from vihje.encoders.pieces import windows
from vihje.encoders.small import DILATIONS, EPSILON, MARGIN, WINDOW, Small
from vihje.encoders.spelling import NOTHING, SHAPES, SLOTS, Speller, readable
from vihje.encoders.tuning import Lesson
from vihje.encoders.weights import Weights
from vihje.errors import problem


class Network(nn.Module):
    def __init__(self, vectors: Tensor, classes: int, options: Small.Options) -> None:
        super().__init__()
        self.vectors, narrow, width = vectors, options.piece_width, options.width // 2 * 2
        # A piece's vector is made from the encoder's, so pieces that training never met have one.
        self.shrink = nn.Sequential(
            nn.Linear(vectors.shape[1], 4 * width), nn.GELU(), nn.Linear(4 * width, narrow)
        )
        self.own = nn.Parameter(torch.zeros(len(vectors), narrow))
        self.shapes = nn.Parameter(torch.randn(len(SHAPES), narrow) / 2)
        self.words = nn.Linear(SLOTS * narrow, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width, EPSILON) for _ in DILATIONS)
        self.gates = nn.ModuleList(nn.Linear(3 * width, 2 * width) for _ in DILATIONS)
        self.norm = nn.LayerNorm(width, EPSILON)
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.head = nn.Linear(width, classes)
        self.drop = nn.Dropout(options.dropout)

    def table(self, rows: Tensor | slice) -> Tensor:
        own = functional.dropout1d(
            self.own[rows], 0.5, self.training
        )  # or it would do all the work
        return torch.add(self.shrink(self.drop(self.vectors[rows])), own)

    def forward(self, slots: Tensor, mask: Tensor) -> Tensor:
        rows, places = slots[..., :-1].unique(return_inverse=True)  # type: ignore[no-untyped-call]
        pieces = functional.embedding(places, self.table(rows)).flatten(2)
        shapes = functional.embedding((slots[..., -1] - len(self.own)).clamp(min=0), self.shapes)
        x = functional.gelu(self.words(self.drop(torch.cat([pieces, shapes], 2)))).float()
        for norm, gates, step in zip(self.norms, self.gates, DILATIONS, strict=True):
            wide = functional.pad(norm(x) * mask[..., None], (0, 0, step, step))
            three = [wide[:, at : at + x.shape[1]] for at in (0, step, 2 * step)]
            x = x + self.drop(functional.glu(gates(torch.cat(three, 2))))
        x = self.norm(x) * mask[..., None]
        with torch.autocast(DEVICE, enabled=False):  # cuDNN's half precision loses gradients
            scores: Tensor = self.head(self.drop(x + self.lstm(x)[0]))
        return scores


def train_network(
    lessons: Sequence[Lesson], options: Small.Options, more_pieces: Iterable[str]
) -> tuple[list[str], Weights]:
    torch.manual_seed(options.seed)
    base = Base(options.base)
    known = base.tokenizer.get_vocab()
    if NOTHING not in known or "##a" not in known:
        cause = "the small network needs an encoder with WordPiece pieces"
        raise problem(options.base, cause, "Choose a BERT, such as LaBSE or FinBERT.")
    pieces = _choose_pieces(known, lessons, more_pieces, options.pieces)
    vectors = word_table(base, DEVICE)[[known[piece] for piece in pieces]].float()
    vectors = functional.layer_norm(vectors - vectors.mean(0), [base.width])
    network = Network(vectors, lessons[0].targets.shape[1], options).to(DEVICE)
    spell = Speller(pieces)
    examples = [
        (spell(lesson.words[window.read]), lesson.targets[window.read])
        for lesson in lessons
        for window in windows(len(lesson.words), WINDOW, MARGIN)
    ]

    def loss(batch: list[tuple[np.ndarray, np.ndarray]]) -> Tensor:
        slots, targets = map(padded, zip(*batch, strict=True))
        return cross_entropy(network(slots, slots[..., -1] > 0), targets.float())

    lengths = [len(slots) for slots, _ in examples]
    batches = shuffled(examples, lengths, lengths, options)
    fit(network.parameters(), loss, batches, options.rate)
    with torch.no_grad():
        tensors = {"table": torch.cat([network.eval().table(slice(None)), network.shapes])}
    in_table = "shrink", "own", "shapes"
    tensors |= {n: t for n, t in network.state_dict().items() if not n.startswith(in_table)}
    return pieces, Weights.pack({name: tensor.cpu().numpy() for name, tensor in tensors.items()})


def _choose_pieces(
    known: Iterable[str], lessons: Sequence[Lesson], more: Iterable[str], limit: int
) -> list[str]:
    """The Latin letters and marks, then the pieces that the most different words have."""
    everything = [NOTHING, *sorted(set(known) - {NOTHING})]
    speller = Speller(everything)
    words = sorted({readable(word) for word in set().union(*(lesson.words for lesson in lessons))})
    counts = Counter(
        everything[piece] for word in words for piece in sorted({*chain(*speller.split(word))})
    )
    counts.update(piece for piece in more if piece in known)
    letters = [p for p in everything if len(p.removeprefix("##")) == 1 and p[-1] < "\u0180"]
    return list(dict.fromkeys([NOTHING, *letters, *(p for p, _ in counts.most_common(limit))]))
