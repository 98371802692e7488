"""What the routes share."""

import threading
from dataclasses import dataclass, field

from flask import current_app

from kg.workspace import Workspace
from web.paging import Trails


@dataclass(frozen=True)
class State:
    workspace: Workspace
    token: str
    trails: Trails = field(default_factory=Trails)

    def settle_in_background(self) -> threading.Thread:
        """Let waiting decisions through the gate. If the server stops first, they wait for its next start."""
        thread = threading.Thread(target=self.workspace.decisions.settle, daemon=True)
        thread.start()
        return thread


def state() -> State:
    return current_app.extensions["ontograft"]  # type: ignore[no-any-return]


def workspace() -> Workspace:
    return state().workspace
