"""The server's loop, and its end: on SIGTERM or Ctrl-C, what has begun is finished."""

import logging
import signal
import time
from collections.abc import Callable
from typing import Any

from waitress import wasyncore

from web.server import logs
from web.server.commit_worker import CommitWorker

_LOOK_SECONDS = 0.02


def serve_until_stopped(
    server: Any, sockets: dict[int, Any], commit_worker: CommitWorker, seconds: float, announce: Callable[[], None]
) -> None:
    """A second signal ends the wait. Stopping at any moment is safe, so the wait is only for the clients' sake."""
    signals: list[str] = []

    def note(number: int, _: object) -> None:
        signals.append(signal.Signals(number).name)
        server.trigger.pull_trigger()

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, note)
    announce()
    while not signals:
        wasyncore.poll(1, sockets)
    logs.event("stopping", signal=signals[0])
    wasyncore.poll(0, sockets)  # for requests that have arrived, and are unread
    wasyncore.dispatcher.close(server)  # its own `close` would take the trigger too
    deadline = time.monotonic() + seconds
    while (busy := _close_idle(server) or commit_worker.is_busy) and len(signals) == 1 and time.monotonic() < deadline:
        wasyncore.poll(_LOOK_SECONDS, sockets)
    logs.event("stopped", logging.WARNING if busy else logging.INFO, finished=not busy)


def _close_idle(server: Any) -> bool:
    """Returns whether any connection is left."""
    for channel in list(server.active_channels.values()):
        if not (channel.request or channel.requests or channel.total_outbufs_len):
            channel.handle_close()
    return bool(server.active_channels)
