"""Health, readiness and Prometheus metrics. Nothing here waits for a thread or a model."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, exposition
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from vihje.server.batching import Queues
from vihje.server.reloading import Reloaders

router = APIRouter(tags=["Monitoring"])
BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
Status = dict[Literal["status"], str]


class Metrics(Collector):
    def __init__(self, reloaders: Reloaders, queues: Queues) -> None:
        self._reloaders, self._queues = reloaders, queues
        self.registry = registry = CollectorRegistry()
        self._requests = Counter(
            "vihje_requests", "Requests answered", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "vihje_request_seconds", "Time to answer", ["route"], buckets=BUCKETS, registry=registry
        )
        ProcessCollector(registry=registry)
        registry.register(self)

    def observe(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def collect(self) -> Iterator[Metric]:
        waiting = GaugeMetricFamily("vihje_waiting_requests", "Requests queued", labels=["lane"])
        documents = CounterMetricFamily("vihje_documents", "Documents analysed", labels=["lane"])
        for name, batcher in self._queues.batchers.items():
            waiting.add_metric([name], len(batcher.waiting))
            documents.add_metric([name], batcher.done)
        counts = defaultdict[tuple[str, str], int](int)
        for reloader in self._reloaders.values():
            counts[reloader.layer.name, "loaded"] += reloader.loads
            counts[reloader.layer.name, "failed"] += reloader.failures
        loads = CounterMetricFamily("vihje_model_loads", "Loads", labels=["layer", "outcome"])
        for labels, count in counts.items():
            loads.add_metric(labels, count)
        yield from (waiting, documents, loads)


@router.get("/health")
async def health() -> Status:
    """Answers whenever the process is alive."""
    return {"status": "ok"}


@router.get("/ready")
async def ready(request: Request) -> Status:
    """503 until the models that the settings name have loaded."""
    if not request.app.state.ready.is_set():
        raise HTTPException(503, "The models are loading.", {"Retry-After": "1"})
    return {"status": "ready"}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """In Prometheus's text format."""
    text = exposition.generate_latest(request.app.state.metrics.registry)
    return Response(text, media_type="text/plain; version=0.0.4")
