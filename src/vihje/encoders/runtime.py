"""Run a network on all cores, so that a sequence's result does not depend on its batch."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from vihje.cores import cores, threads
from vihje.encoders.weights import Floats, Ids

Result = TypeVar("Result")


def session(network: Path, *, optimize: bool = True) -> Callable[[Floats], Floats]:
    """A network that runs in the thread that calls it."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every shape of input
    options.enable_cpu_mem_arena = False  # it would keep memory for every thread
    if not optimize:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    running = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
    return lambda x: running.run(None, {"x": x})[0]


@cache
def _workers() -> ThreadPoolExecutor:
    """Threads that all networks share."""
    return ThreadPoolExecutor(threads(), "vihje-network")


if hasattr(os, "register_at_fork"):  # threads do not survive a fork
    os.register_at_fork(after_in_child=_workers.cache_clear)


def run_batched(
    network: Callable[[Ids], Floats],
    batch_length: int,
    texts: Sequence[Sequence[Ids]],
    reduce: Callable[[Floats], Result],
) -> list[list[Result]]:
    """For each window of each text, what `reduce` makes of the network's output."""
    sequences = [*chain(*texts)]
    results: dict[int, Result] = {}

    def run(batch: list[int]) -> None:
        outputs = network(np.stack([sequences[at] for at in batch]))
        results.update(zip(batch, map(reduce, outputs), strict=True))

    pending: deque[Future[None]] = deque()
    max_pending = 2 * cores()  # or another caller's short text would queue behind a whole book
    for batch in _batches_by_length(sequences, batch_length):
        if len(pending) == max_pending:
            pending.popleft().result()
        pending.append(_workers().submit(run, batch))
    for future in pending:
        future.result()
    ordered = (results[at] for at in range(len(sequences)))
    return [[*islice(ordered, len(windows))] for windows in texts]


def _batches_by_length(sequences: Sequence[Sized], batch_length: int) -> Iterator[list[int]]:
    """The numbers of sequences, in batches of one length.

    Padding would alter the last bits of a sum, and rounding to int8 would then magnify them.
    """
    indices = defaultdict(list)
    for index, sequence in enumerate(sequences):
        indices[len(sequence)].append(index)
    for length, same in sorted(indices.items(), reverse=True):
        rows = max(batch_length // max(length, 1), 1)
        yield from (same[start : start + rows] for start in range(0, len(same), rows))
