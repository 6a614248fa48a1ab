"""`CnnLstm` in PyTorch."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vihje.encoders.backbone import Backbone
from vihje.encoders.bert import embedding_table
from vihje.encoders.cnn_lstm import DILATIONS, EPSILON, MARGIN, WINDOW, CnnLstm
from vihje.encoders.examples import Example
from vihje.encoders.trainer import DEVICE, cross_entropy, fit, padded, shuffled_batches
from vihje.encoders.weights import Floats, Ids, Weights
from vihje.encoders.windows import windows
from vihje.encoders.word_features import SHAPES, SLOTS, UNKNOWN, WordFeaturizer, normalised
from vihje.errors import problem


class Network(nn.Module):
    def __init__(self, vectors: Tensor, classes: int, options: CnnLstm.Options) -> None:
        super().__init__()
        self.vectors, embedding_size, width = vectors, options.piece_width, options.width // 2 * 2
        # Embeddings are projected from the encoder's, so subwords unseen in training have one.
        self.projection = nn.Sequential(
            nn.Linear(vectors.shape[1], 4 * width), nn.GELU(), nn.Linear(4 * width, embedding_size)
        )
        self.residual = nn.Parameter(torch.zeros(len(vectors), embedding_size))
        self.shapes = nn.Parameter(torch.randn(len(SHAPES), embedding_size) / 2)
        self.words = nn.Linear(SLOTS * embedding_size, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width, EPSILON) for _ in DILATIONS)
        self.gates = nn.ModuleList(nn.Linear(3 * width, 2 * width) for _ in DILATIONS)
        self.LayerNorm = nn.LayerNorm(width, EPSILON)
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.head = nn.Linear(width, classes)
        self.drop = nn.Dropout(options.dropout)

    def table(self, rows: Tensor | slice) -> Tensor:
        # Without dropout the residual would do all the work, and unseen subwords would have none.
        residual = functional.dropout1d(self.residual[rows], 0.5, self.training)
        return torch.add(self.projection(self.drop(self.vectors[rows])), residual)

    def forward(self, slots: Tensor, mask: Tensor) -> Tensor:
        rows, inverse = slots[..., :-1].unique(return_inverse=True)  # type: ignore[no-untyped-call]
        subwords = functional.embedding(inverse, self.table(rows)).flatten(2)
        shapes = self.shapes[(slots[..., -1] - len(self.residual)).clamp(min=0)]
        x = functional.gelu(self.words(self.drop(torch.cat([subwords, shapes], 2)))).float()
        for norm, gates, dilation in zip(self.norms, self.gates, DILATIONS, strict=True):
            extended = functional.pad(norm(x) * mask[..., None], (0, 0, dilation, dilation))
            neighbours = [extended[:, at : at + x.shape[1]] for at in (0, dilation, 2 * dilation)]
            x = x + self.drop(functional.glu(gates(torch.cat(neighbours, 2))))
        x = self.LayerNorm(x) * mask[..., None]
        with torch.autocast(DEVICE, enabled=False):  # an LSTM in half precision loses gradients
            logits: Tensor = self.head(self.drop(x + self.lstm(x)[0]))
        return logits


def train_network(
    examples: Sequence[Example], options: CnnLstm.Options, more_subwords: Iterable[str]
) -> tuple[list[str], Weights]:
    torch.manual_seed(options.seed)
    backbone = Backbone(options.base)
    known = backbone.library_tokenizer.get_vocab()
    if UNKNOWN not in known or "##a" not in known:
        cause = "this method needs an encoder with a WordPiece vocabulary"
        raise problem(options.base, cause, "Choose a BERT, such as LaBSE or FinBERT.")
    subwords = _choose_subwords(known, examples, more_subwords, options.pieces)
    vectors = embedding_table(backbone, DEVICE)[[known[subword] for subword in subwords]].float()
    vectors = functional.layer_norm(vectors - vectors.mean(0), [backbone.hidden_size])
    network = Network(vectors, examples[0].targets.shape[1], options).to(DEVICE)
    featurize = WordFeaturizer(subwords)
    parts = [
        (featurize(words[read]), targets[read].astype(np.float32))
        for words, targets in examples
        for read, _ in windows(len(words), WINDOW, MARGIN)
    ]

    def loss(batch: list[tuple[Ids, Floats]]) -> Tensor:
        slots, targets = map(padded, zip(*batch, strict=True))
        return cross_entropy(network(slots, slots[..., -1] > 0), targets)

    lengths = [len(slots) for slots, _ in parts]
    batches = shuffled_batches(parts, lengths, options)
    fit(network.parameters(), loss, batches, options.rate)
    with torch.no_grad():
        tensors = {"table": torch.cat([network.eval().table(slice(None)), network.shapes])}
    in_table = "projection", "residual", "shapes"
    tensors |= {n: t for n, t in network.state_dict().items() if not n.startswith(in_table)}
    return subwords, Weights.pack({name: tensor.cpu().numpy() for name, tensor in tensors.items()})


def _choose_subwords(
    known: Iterable[str], examples: Sequence[Example], more: Iterable[str], limit: int
) -> list[str]:
    """The Latin letters and marks, then the subwords that the most different words have."""
    everything = [UNKNOWN, *sorted(set(known) - {UNKNOWN})]
    split = WordFeaturizer(everything).split
    words = sorted({*map(normalised, set(chain(*(words for words, _ in examples))))})
    counts = Counter(everything[at] for word in words for at in sorted({*chain(*split(word))}))
    counts.update(subword for subword in more if subword in known)
    letters = [p for p in everything if len(p.removeprefix("##")) == 1 and p[-1] < "\u0180"]
    return list(dict.fromkeys([UNKNOWN, *letters, *(p for p, _ in counts.most_common(limit))]))
