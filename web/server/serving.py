"""Serving a workspace."""

import gc
import ipaddress
import os
import resource
import socket
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from waitress.server import create_server

from kg.errors import InputError
from kg.settings import ServerSettings
from kg.workspace import Workspace
from web.access import MAX_REQUEST_BYTES
from web.app import create_app
from web.jobs.job import Job, JobStage
from web.server import logs
from web.server.malformed import handle_malformed
from web.server.site import Site
from web.server.stopping import serve_until_stopped
from web.sparql import fast_path
from web.state import AppState

_THREADS = 32
_OPEN_FILES = 1024  # each thread has its own for the databases, and macOS starts with 256


def require_account(workspace: Workspace, site: Site) -> None:
    if not site.is_local and not len(workspace.accounts):
        raise InputError("Serving beyond this machine needs an account. `ontograft user add NAME` makes one.")


def listen(settings: ServerSettings) -> socket.socket:
    """Port 0 takes a free one."""
    host, port = settings.host, settings.port
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        problem = os.strerror(error.errno or 0)
        raise InputError(
            f"Cannot listen on {host}, port {port}: {problem}. Choose another --host or --port."
        ) from error


def address_of(host: str, port: int) -> str:
    """One that works on this machine."""
    if ipaddress.ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def run(workspace: Workspace, settings: ServerSettings, site: Site, announce: Callable[[str], None]) -> list[Job]:
    """Calls `announce` with the address, and serves until it is told to stop. Returns the jobs that go on."""
    listener = listen(settings)
    logs.start(settings.log_level)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, _OPEN_FILES)), hard))
    app = create_app(workspace, site)
    state: AppState = app.extensions["ontograft"]
    state.commit_worker.watch()
    watched: dict[int, Any] = {}
    server = create_server(
        app,
        watched,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=workspace.settings.limits.upload_bytes + MAX_REQUEST_BYTES,
        ident="",
        clear_untrusted_proxy_headers=False,  # they show that a request is not from this machine
        url_scheme="https" if site.is_https else "http",
        url_prefix=site.root,
        **_trust(settings),
    )
    fast_path.install(server, watched, state)
    handle_malformed(server)
    gc.freeze()
    address = address_of(*listener.getsockname()[:2])

    def begin() -> None:
        logs.event("started", address=address, version=version("ontograft"), revision=workspace.revision)
        announce(site.url or address)

    serve_until_stopped(server, watched, state.commit_worker, settings.stop_seconds, begin)
    return [job for job in state.jobs.all() if job.stage is JobStage.RUNNING]


def _trust(settings: ServerSettings) -> dict[str, Any]:
    """So that logins are throttled for each user, and not for the proxy."""
    is_beside = settings.url and ipaddress.ip_address(settings.host).is_loopback
    proxy = settings.trusted_proxy or (is_beside and settings.host)
    return {"trusted_proxy": proxy, "trusted_proxy_headers": {"x-forwarded-for"}} if proxy else {}
