"""Health, readiness and Prometheus metrics. Nothing here waits for a thread or a model."""

from collections import Counter as Tally
from collections.abc import Iterator

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, exposition
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from vihje.server.lanes import Lanes
from vihje.server.models import Models

router = APIRouter(tags=["Monitoring"])
SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics(Collector):
    def __init__(self, models: Models, lanes: Lanes) -> None:
        self._models, self._lanes = models, lanes
        self.registry = registry = CollectorRegistry()
        self._requests = Counter(
            "vihje_requests", "Requests answered", ["route", "status"], registry=registry
        )
        self._seconds = Histogram(
            "vihje_request_seconds", "Time to answer", ["route"], buckets=SECONDS, registry=registry
        )
        ProcessCollector(registry=registry)
        registry.register(self)

    def answered(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def collect(self) -> Iterator[Metric]:
        waiting = GaugeMetricFamily("vihje_waiting_requests", "Requests queued", labels=["lane"])
        documents = CounterMetricFamily("vihje_documents", "Documents analysed", labels=["lane"])
        for name, lane in self._lanes.named.items():
            waiting.add_metric([name], len(lane.waiting))
            documents.add_metric([name], lane.done)
        counts = Tally[tuple[str, str]]()
        for model in self._models.known.values():
            counts[model.layer, "loaded"] += model.loads
            counts[model.layer, "failed"] += model.failures
        loads = CounterMetricFamily("vihje_model_loads", "Loads", labels=["layer", "outcome"])
        for labels, count in counts.items():
            loads.add_metric(labels, count)
        yield from (waiting, documents, loads)


@router.get("/health")
async def health() -> dict[str, str]:
    """Answers whenever the process is alive."""
    return {"status": "ok"}


@router.get("/ready")
async def ready(request: Request) -> dict[str, str]:
    """503 until the models that the settings name have loaded."""
    if not request.app.state.ready.is_set():
        raise HTTPException(503, "The models are loading.", {"Retry-After": "1"})
    return {"status": "ready"}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """In Prometheus's text format."""
    text = exposition.generate_latest(request.app.state.metrics.registry)
    return Response(text, media_type="text/plain; version=0.0.4")
