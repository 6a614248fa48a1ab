"""Merge a backbone with its adapter and write it for ONNX Runtime, once for each machine."""

import json
import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np

from vihje.cache import cached, digest
from vihje.encoders.adapter import Adapter
from vihje.encoders.backbone import Backbone
from vihje.encoders.checkpoint import Checkpoint
from vihje.encoders.packed import PackedEncoder
from vihje.encoders.runtime import session
from vihje.encoders.subwords import SubwordTokenizer
from vihje.encoders.trie_tokenizer import open_tokenizer, save_tokenizer
from vihje.encoders.weights import Floats, Ids, quantize

log = logging.getLogger(__name__)
CODE = [Path(__file__).with_stem(name) for name in ("conversion", "graph", "trie_tokenizer")]


def on_cpu(
    checkpoint: Checkpoint | PackedEncoder, adapter: Adapter | None
) -> tuple[SubwordTokenizer, Callable[[Ids], Floats]]:
    """The adapters of one backbone share its tokenizer and word embeddings in the cache."""

    def write_network(folder: Path) -> None:
        from vihje.encoders.graph import bert_graph  # importing `onnx` is slow

        if isinstance(checkpoint, Checkpoint):
            log.info("Converting the encoder to int8, in %s. This is done once.", folder.parent)
        (folder / "bert.onnx").write_bytes(bert_graph(Backbone(checkpoint), adapter))

    def run(ids: Ids) -> Floats:
        if isinstance(checkpoint, PackedEncoder):
            return bert(checkpoint.word_embeddings(ids))
        # The table is mapped anew for each batch, or all of it would end up in resident memory.
        rows = np.load(subwords / "embeddings.npy", mmap_mode="r")[ids]
        return bert(rows["values"] * rows["scale"][..., None])

    name = f"encoder-{Path(checkpoint.name.partition('@')[0]).name}"
    tuned = digest(adapter.fingerprint, adapter.changes.floats.tobytes()) if adapter else "base"
    inputs = [checkpoint.version(), *CODE]
    network = cached(f"{name}-{tuned}", write_network, *inputs, of_model=bool(adapter))
    subwords = cached(name, lambda folder: _write_subwords(Backbone(checkpoint), folder), *inputs)
    bert = session(network / "bert.onnx", optimize=False)  # its fused operators would be slower
    settings = json.loads((subwords / "settings.json").read_bytes())
    return SubwordTokenizer(open_tokenizer(subwords), *settings), run


def _write_subwords(backbone: Backbone, folder: Path) -> None:
    save_tokenizer(backbone.library_tokenizer, folder)
    (folder / "settings.json").write_text(json.dumps(backbone.tokenizer.settings), "utf-8")
    if backbone.packed:
        return
    row = np.dtype([("scale", np.float32), ("values", np.int8, (backbone.hidden_size,))])
    shape = (backbone.checkpoint.vocabulary_size,)
    with (folder / "embeddings.npy").open("wb") as file:
        header = {"descr": row.descr, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        for embeddings in backbone.word_embeddings():
            rows = np.empty(len(embeddings), row)
            rows["values"], rows["scale"] = quantize(embeddings)
            rows.tofile(file)
