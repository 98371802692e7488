"""Waiting for jobs."""

import time

from web.jobs.runner import Jobs


def newest(workspace):
    return Jobs(workspace).all()[0]


def finished(workspace):
    deadline = time.monotonic() + 120
    while (job := newest(workspace)).is_alive and time.monotonic() < deadline:
        time.sleep(0.05)
    return job
