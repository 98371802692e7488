"""What one server process tells Prometheus."""

import shutil
from collections.abc import Iterator
from importlib.metadata import version

from prometheus_client import CollectorRegistry, Counter, Histogram, Info, Metric, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from kg.model.proposal import Status
from kg.model.selection import Selection
from kg.workspace import Workspace
from web.jobs.job import JobStage
from web.jobs.runner import Jobs
from web.server.commit_worker import CommitWorker

_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)
_METHODS = ("GET", "HEAD", "POST", "OPTIONS")


class Metrics(Collector):
    """The request counters, and the gauges that are read at each scrape."""

    def __init__(self, workspace: Workspace, jobs: Jobs, commit_worker: CommitWorker) -> None:
        self._workspace, self._jobs, self._commit_worker = workspace, jobs, commit_worker
        self.registry = registry = CollectorRegistry()
        self._requests = Counter(
            "ontograft_http_requests", "Requests answered.", ["method", "route", "status"], registry=registry
        )
        self._durations = Histogram(
            "ontograft_http_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        Info("ontograft_build", "The release.", registry=registry).info({"version": version("ontograft")})
        ProcessCollector(registry=registry)
        registry.register(self)

    def count(self, method: str, route: str, status: int, seconds: float) -> None:
        """`route` is a rule and no path, so that no client can add series or put its text into one."""
        self._requests.labels(method if method in _METHODS else "other", route, status).inc()
        self._durations.labels(route).observe(seconds)

    def collect(self) -> Iterator[Metric]:
        """From the journal alone, so a scrape never waits for the store."""
        workspace = self._workspace
        gauges = {
            "revision": ("The journal's latest revision.", workspace.revision),
            "decisions_waiting": ("Decisions that the gate has yet to check.", len(workspace.decisions.waiting())),
            "decisions_stalled": ("1 if the last attempt to commit them failed.", bool(self._commit_worker.problem)),
            "jobs_running": (
                "Jobs that the pages started.",
                sum(j.stage is JobStage.RUNNING for j in self._jobs.all()),
            ),
            "disk_free_bytes": ("Room on the workspace's disk.", shutil.disk_usage(workspace.path).free),
        }
        for name, (meaning, value) in gauges.items():
            yield GaugeMetricFamily(f"ontograft_{name}", meaning, value)
        proposals = GaugeMetricFamily("ontograft_proposals", "Proposals by status.", labels=["status"])
        for status in Status:
            proposals.add_metric([status], workspace.queue.count(Selection(status)))
        yield proposals
