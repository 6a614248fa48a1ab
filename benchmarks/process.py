"""Run a command and measure the whole process."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    megabytes: float
    cpu_seconds: float | None = None


def run(*command: object, cwd: Path | None = None) -> Run:
    """Standard output, wall time, peak resident memory (as Linux reports it) and CPU time."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=subprocess.PIPE, text=True)
    with process.stdout:
        output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Run(
        output, time.perf_counter() - start, usage.ru_maxrss / 1000, usage.ru_utime + usage.ru_stime
    )


def megabytes_on_disk(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
