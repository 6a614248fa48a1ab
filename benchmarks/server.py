"""Vihje's server beside Annif's, or alone under mixed load, for docs/measurements/server.md.

    python benchmarks/server.py DATA_FOLDER WORK_FOLDER --annif PATH/TO/bin/annif
    python benchmarks/server.py DATA_FOLDER WORK_FOLDER --soak 10

WORK_FOLDER holds the models that benchmarks/subjects.py trains. Annif's ensemble runs as its
documentation advises for production: under Gunicorn, with a Uvicorn worker for each core.
"""

import argparse
import asyncio
import configparser
import json
import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import numpy as np
from load import HOST, SERVE, Answer, ask, megabytes, raw_request, server

import vihje
from vihje.cores import cores

EXAMPLES = Path(__file__).parents[1] / "examples"
CLIENTS, WARMING, TIMING = 8, 10, 15  # seconds


def suggestions(project: str, texts: Sequence[str]) -> list[bytes]:
    return [raw_request("POST", f"/v1/projects/{project}/suggest", data={"text": t}) for t in texts]


async def run_clients(
    port: int, requests: list[bytes], clients: int, seconds: float
) -> list[Answer]:
    """Each client begins at a different document."""
    until, starts = time.perf_counter() + seconds, range(0, len(requests), len(requests) // CLIENTS)
    asking = (ask(port, requests[at:] + requests[:at], until) for at in starts[:clients])
    return [answer for own in await asyncio.gather(*asking) for answer in own]


async def speed(port: int, requests: list[bytes]) -> tuple[float, float]:
    """Requests a second for many clients, and the median milliseconds for one."""
    await run_clients(port, requests, CLIENTS, WARMING)
    start = time.perf_counter()
    many = await run_clients(port, requests, CLIENTS, TIMING)
    rate = len(many) / (time.perf_counter() - start)
    alone = await run_clients(port, requests, 1, TIMING)
    assert all(answer.status == 200 for answer in many + alone)
    return rate, 1000 * median(answer.seconds for answer in alone)


def compare(texts: list[str], work: Path, annif: Path, scratch: Path) -> None:
    projects = configparser.ConfigParser()
    projects.read(work / "annif" / "projects.cfg")
    for name in projects.sections():
        if not name.startswith("library"):  # it would load them all
            projects.remove_section(name)
    with (scratch / "projects.cfg").open("w") as file:
        projects.write(file)
    gunicorn = [annif.with_name("gunicorn"), "peer_annif_app:app", "--bind", f"{HOST}:PORT"]
    gunicorn += ["--workers", cores(), "--worker-class", "uvicorn.workers.UvicornWorker"]
    gunicorn += ["--preload", "--timeout", 600, "--pythonpath", Path(__file__).parent]
    settings = {"ANNIF_DATADIR": str(work / "annif" / "data"), "OPENBLAS_NUM_THREADS": "1"}
    quiet = {"cwd": scratch, "env": os.environ | settings}
    quiet |= dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    with server(gunicorn, "/v1/projects/library", **quiet) as (port, _):
        rate, wait = asyncio.run(speed(port, suggestions("library", texts)))
    with server([*SERVE, "--subjects", work / "library"], "/ready", cwd=scratch) as (port, _):
        our_rate, our_wait = asyncio.run(speed(port, suggestions("default", texts)))
    print("| | Annif | Vihje | Ratio |\n|---|---|---|---|")
    print(
        f"| Requests a second, 8 clients | {rate:.0f} | {our_rate:.0f} | {our_rate / rate:.1f}× |"
    )
    print(f"| Median, one client | {wait:.1f} ms | {our_wait:.1f} ms | 1/{wait / our_wait:.1f} |")


def client_requests(texts: list[str]) -> dict[str, tuple[list[bytes], float]]:
    """Each client's requests, and its pause between them in seconds."""
    news = [document.to_record() for document in vihje.read(EXAMPLES / "news.jsonl")]
    words = [word[:5] for text in texts for word in text.split()[:1]]
    batches = [[{"text": t} for t in texts[at : at + 32]] for at in range(0, len(texts), 32)]
    examples = [
        [{"text": t, "subjects": [{"uri": "http://www.yso.fi/onto/yso/p864"}]}] for t in texts
    ]
    queries = [{"queries": json.dumps({"q": {"query": word}})} for word in words]
    v1, analyze = "/v1/projects/default", "/api/analyze"

    def posts(path: str, bodies: Sequence[object], kind: str = "json") -> list[bytes]:
        return [raw_request("POST", path, **{kind: body}) for body in bodies]

    return {
        "Suggest": (suggestions("default", texts), 0),
        "Suggest for 32": (posts(f"{v1}/suggest-batch", [{"documents": b} for b in batches]), 1),
        "Learn": (posts(f"{v1}/learn", examples[:20]), 3),
        "All layers": (posts(f"{analyze}?explain=true", news), 0.5),
        "All layers, 50,000 characters": (posts(analyze, [["\n".join(texts)[:50_000]]]), 3),
        "Reconcile": (posts("/reconcile/default/vocabulary", queries, "data"), 0.2),
        "Store": (posts("/api/archive/documents", news), 0.2),
        "Search": (
            [raw_request("GET", "/api/archive/search", params={"q": w}) for w in words],
            0.2,
        ),
        "Broken JSON": ([raw_request("POST", analyze, content=b'{"text": ')], 0.2),
        "Health": ([raw_request("GET", "/health"), raw_request("GET", "/metrics")], 0.2),
    }


async def mixed_load(port: int, pid: int, texts: list[str], scratch: Path, minutes: float) -> None:
    async def swap_and_measure() -> list[float]:
        sizes = []
        for tenth in range(10):
            if tenth % 2:  # the two copies change places, as in a release and its rollback
                for old, new in ("model", "earlier"), ("next", "model"), ("earlier", "next"):
                    (scratch / old).rename(scratch / new)
            await asyncio.sleep(6 * minutes)
            sizes.append(megabytes(pid))
        return sizes

    clients, until = client_requests(texts), time.perf_counter() + 60 * minutes
    asking = (ask(port, requests, until, pause) for requests, pause in clients.values())
    sizes, *answered = await asyncio.gather(swap_and_measure(), *asking)
    print("| Client | Requests | 4xx | 5xx | Median | 99th percentile |\n|---|---|---|---|---|---|")
    for name, answers in zip(clients, answered, strict=True):
        counts = [sum(answer.status // 100 == kind for answer in answers) for kind in (4, 5)]
        middle, slow = np.percentile([1000 * answer.seconds for answer in answers], [50, 99])
        cells = name, len(answers), *counts, f"{middle:.0f} ms", f"{slow:.0f} ms"
        print("|", " | ".join(map(str, cells)), "|")
    print("\nMegabytes after each tenth of the time:", ", ".join(f"{size:.0f}" for size in sizes))
    metrics = httpx.get(f"http://{HOST}:{port}/metrics", trust_env=False).text.splitlines()
    print(*(line for line in metrics if 'layer="subjects"' in line), sep="\n")


def soak(texts: list[str], work: Path, scratch: Path, minutes: float) -> None:
    for name in "model", "next":
        shutil.copytree(work / "library", scratch / name)
    command = [*SERVE, "--subjects", "model", "--register", EXAMPLES / "register.csv"]
    command += ["--allow-learn", "--only", "subjects,keywords,topics,names,organisations,sentiment"]
    with server(command, "/ready", cwd=scratch) as (port, pid):
        asyncio.run(mixed_load(port, pid, texts, scratch, minutes))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--annif", type=Path)
    mode.add_argument("--soak", type=float, metavar="MINUTES")
    given = parser.parse_args()
    texts = [d.text for d in vihje.read(given.data / "subjects" / "library-test.tsv")]
    with TemporaryDirectory() as scratch:
        if given.annif:
            compare(texts, given.work.resolve(), given.annif.absolute(), Path(scratch))
        else:
            soak(texts, given.work.resolve(), Path(scratch), given.soak)


if __name__ == "__main__":
    main()
