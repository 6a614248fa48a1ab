"""Run a network over many sequences, so that none depends on the others and no core is idle."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np

from vihje.cores import cores
from vihje.encoders.weights import Floats, Ids

Result = TypeVar("Result")


def session(network: Path, *, fuse_norms: bool = True) -> Callable[[Floats], Floats]:
    """A network that runs in the thread that calls it."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of input
    options.enable_cpu_mem_arena = False  # it would keep memory for every thread
    disabled = [] if fuse_norms else ["SkipLayerNormFusion"]
    running = onnxruntime.InferenceSession(
        network, options, ["CPUExecutionProvider"], disabled_optimizers=disabled
    )
    return lambda x: running.run(None, {"x": x})[0]


def run_batched(
    network: Callable[[Ids], Floats],
    sequences: Sequence[Ids],
    batch_length: int,
    reduce: Callable[[int, Floats], Result],
) -> list[Result]:
    """What `reduce` makes of each sequence's number and output, from batches of about that length.

    Each caller has its own threads, so that a short text does not queue behind a whole book.
    """

    def run(batch: list[int]) -> dict[int, Result]:
        outputs = network(np.stack([sequences[at] for at in batch]))
        return {at: reduce(at, output) for at, output in zip(batch, outputs, strict=True)}

    results: dict[int, Result] = {}
    with ThreadPoolExecutor(cores(), "vihje-network") as threads:
        for part in threads.map(run, _equally_long(sequences, batch_length)):
            results |= part
    return [results[at] for at in range(len(sequences))]


def _equally_long(sequences: Sequence[Sized], batch_length: int) -> Iterator[list[int]]:
    """The numbers of sequences, in batches of one length.

    Padding would alter the last bits of a sum, and rounding to int8 would then magnify them.
    """
    places = defaultdict(list)
    for place, sequence in enumerate(sequences):
        places[len(sequence)].append(place)
    for length, same in sorted(places.items(), reverse=True):
        rows = max(batch_length // max(length, 1), 1)
        yield from (same[start : start + rows] for start in range(0, len(same), rows))
