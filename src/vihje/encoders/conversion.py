"""Merge a base with its adapter and turn it into int8, once for each machine."""

import json
import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import xxhash

from vihje.cache import cached
from vihje.encoders.adapter import Adapter, merged
from vihje.encoders.base import Base
from vihje.encoders.source import Source
from vihje.encoders.splitting import save_splitter
from vihje.encoders.weights import Floats, quantize

log = logging.getLogger(__name__)
VERSION = 4  # of the converted form
STAGE = 3  # layers in each part of a network


def converted(name: str, adapter: Adapter | None) -> tuple[Path, list[Path]]:
    """The folder of a base's pieces and their vectors, which adapters share, and the stages."""
    digest = xxhash.xxh3_64(f"{VERSION} {Source(name).stamp()}".encode())
    label = f"encoders/{Path(name.partition('@')[0]).name}-{digest.hexdigest()}"
    if adapter:
        digest.update(adapter.fingerprint.encode() + adapter.changes.floats.tobytes())

    def write_network(folder: Path) -> None:
        log.info("Converting the encoder to int8, in %s. This is done once.", folder.parent)
        for number, stage in enumerate(_stages(Base(name), adapter)):
            (folder / f"{number:02}.onnx").write_bytes(stage)

    network = cached(f"{label}-{digest.hexdigest()}", write_network, of_model=adapter is not None)
    pieces = cached(label, lambda folder: _write_pieces(Base(name), folder))
    return pieces, sorted(network.glob("*.onnx"))


def _write_pieces(base: Base, folder: Path) -> None:
    _write_table(base, folder / "words.npy")
    save_splitter(base.tokenizer, folder)
    facts = {"base": base.name, "longest": base.longest, "marks": base.marks}
    (folder / "facts.json").write_text(json.dumps(facts), encoding="utf-8")


def _write_table(base: Base, path: Path) -> None:
    row = np.dtype([("scale", np.float32), ("values", np.int8, (base.width,))])
    with path.open("wb") as file:
        header = {"descr": row.descr, "fortran_order": False, "shape": (base.vocabulary_size,)}
        np.lib.format.write_array_header_1_0(file, header)
        for words in base.words():
            rows = np.empty(len(words), row)
            rows["values"], rows["scale"] = quantize(words)
            rows.tofile(file)


def _stages(base: Base, adapter: Adapter | None) -> Iterator[bytes]:
    """The last stage is what follows the last attention. It reads each piece by itself."""
    from vihje.encoders.graph import Graph

    graph, parts, depth = Graph(base.width), merged(base, adapter), (adapter or base).depth
    start = next(parts)
    length = graph("Shape", "x", start=1, end=2)
    x = graph("Add", "x", graph("Slice", start["start.positions"], [0], length))
    x = graph.norm(x, start["start.norm.weight"], start["start.norm.bias"], base.epsilon)
    for number in range(depth):
        if number and not number % STAGE:
            yield graph.serialized(x)
            graph, x = Graph(base.width), "x"
        of = partial(_part, next(parts), number)
        # ONNX Runtime notices that the three read the same input, and quantizes it once.
        asked = [graph.linear(x, *of(part)) for part in ("query", "key", "value")]
        seen = graph("MultiHeadAttention", *asked, num_heads=base.heads, domain="com.microsoft")
        if number == depth - 1:
            yield graph.serialized(graph("Concat", x, seen, axis=2))
            graph = Graph(2 * base.width)
            x, seen = (graph("Slice", "x", [at], [at + base.width], [2]) for at in (0, base.width))
        x = graph("Add", x, graph.linear(seen, *of("mix")))
        x = graph.norm(x, *of("mix_norm"), base.epsilon)
        wide = graph("Gelu", graph.linear(x, *of("widen")))
        x = graph("Add", x, graph.linear(wide, *of("narrow")))
        x = graph.norm(x, *of("narrow_norm"), base.epsilon)
    if head := next(parts):
        x = graph("Add", graph("MatMul", x, head["head.weight"].T), head["head.bias"])
    yield graph.serialized(x)


def _part(tensors: dict[str, Floats], number: int, part: str) -> tuple[Floats, Floats]:
    return tensors[f"{number}.{part}.weight"], tensors[f"{number}.{part}.bias"]
