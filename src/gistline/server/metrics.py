"""What Prometheus can read. No label comes from a request's content."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("gistline_requests", "Requests answered", ["route", "status"], registry=registry)
        self.seconds = Histogram(
            "gistline_request_seconds",
            "Time to answer",
            ["route"],
            buckets=(0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300),
            registry=registry,
        )
        self.waiting = Gauge("gistline_waiting", "Requests waiting for a batch", ["lane"], registry=registry)
        self.batch_size = Histogram(
            "gistline_batch_size", "Requests in a batch", ["lane"], buckets=(1, 2, 4, 8, 16, 32, 64), registry=registry
        )
