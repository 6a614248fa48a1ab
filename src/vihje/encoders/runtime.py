"""Run a network over many sequences, so that none depends on the others and no core is idle."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vihje.cores import cores
from vihje.encoders.weights import Floats


def session(network: Path | bytes) -> Callable[[Floats], Floats]:
    """A network that runs in the thread that calls it."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of input
    options.enable_cpu_mem_arena = False  # each stage would keep memory for every thread
    running = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
    return lambda x: running.run(None, {"x": x})[0]


@cache
def workers() -> ThreadPoolExecutor:
    """One thread a core, shared by all networks, however many threads call them."""
    return ThreadPoolExecutor(cores(), "vihje-network")


def by_couriers(work: Callable[[Any], Any], batches: Iterable[Any]) -> list[Any]:
    """Map in threads that only wait, each while the workers take its batch through the stages.

    Batches thus take turns, and the three windows of an article keep two cores busy to the end.
    Each caller has its own few, so that a short text does not queue behind a whole book.
    """
    with ThreadPoolExecutor(2 * cores(), "vihje-courier") as couriers:
        return [*couriers.map(work, batches)]


if hasattr(os, "register_at_fork"):  # threads do not survive a fork
    os.register_at_fork(after_in_child=workers.cache_clear)


def run_batched(
    network: Callable[[NDArray[Any]], Iterable[Floats]],
    sequences: Sequence[NDArray[Any]],
    budget: int,
    mapper: Callable[..., Any],
) -> list[Floats]:
    """The network's result for each sequence, from batches of about `budget` items."""

    def work(batch: list[int]) -> dict[int, Floats]:
        return dict(zip(batch, network(np.stack([sequences[at] for at in batch])), strict=True))

    found: dict[int, Floats] = {}
    for part in mapper(work, _equally_long(sequences, budget)):
        found |= part
    return [found[at] for at in range(len(sequences))]


def _equally_long(sequences: Sequence[Sized], budget: int) -> Iterator[list[int]]:
    """The places of sequences, in batches of one length.

    Padding would alter the last bits of a sum, and rounding to int8 would then magnify them.
    """
    places = defaultdict(list)
    for place, sequence in enumerate(sequences):
        places[len(sequence)].append(place)
    for length, same in sorted(places.items(), reverse=True):
        rows = max(budget // max(length, 1), 1)
        yield from (same[start : start + rows] for start in range(0, len(same), rows))
