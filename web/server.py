"""Serving a workspace."""

import gc
import ipaddress
import logging
import os
import secrets
import socket
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from waitress.server import create_server

from kg.errors import InputError
from kg.workspace import Workspace
from web import express
from web.access import MAX_REQUEST_BYTES
from web.app import create_app
from web.jobs.job import Job, Stage
from web.malformed import handle_malformed
from web.state import Site, State

_THREADS = 16


def site_for(host: str, url: str | None, *, public_read: bool) -> Site:
    """`url` is where users reach the server, if that is by a name or through a proxy."""
    parts = urlsplit(url or "")
    if url and (parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/")):
        raise InputError(f"--url must be like https://ontology.example.org, without a path, and is {url}.")
    is_local = _address(host).is_loopback and not url
    names = [] if is_local else [parts.hostname or socket.gethostname()]
    link_token = secrets.token_urlsafe(24) if is_local else ""
    return Site(is_local, public_read, frozenset(name.lower() for name in names), parts.scheme == "https", link_token)


def require_account(workspace: Workspace, site: Site) -> None:
    if not site.is_local and not len(workspace.accounts):
        raise InputError("Serving beyond this machine needs an account. `ontograft user add NAME` makes one.")


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes a free one."""
    address = _address(host)
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    try:
        return socket.create_server((str(address), port), family=family)
    except OSError as error:
        problem = os.strerror(error.errno or 0)
        raise InputError(
            f"Cannot listen on {host}, port {port}: {problem}. Choose another --host or --port."
        ) from error


def run(workspace: Workspace, site: Site, listener: socket.socket, announce: Callable[[str], None]) -> list[Job]:
    """Calls `announce` with the address, and serves until interrupted. Returns the jobs that go on."""
    host, port = listener.getsockname()[:2]
    app = create_app(workspace, site)
    state: State = app.extensions["ontograft"]
    if workspace.decisions.waiting():
        state.settler.wake()
    options: dict[str, Any] = {"ident": "", "url_scheme": "https" if site.is_https else "http"}
    # So that logins are throttled for each user, not for the proxy.
    if not site.is_local and _address(host).is_loopback:
        options |= {"trusted_proxy": host, "trusted_proxy_headers": {"x-forwarded-for"}}
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    largest = workspace.settings.limits.upload_bytes + MAX_REQUEST_BYTES
    watched: dict[int, Any] = {}
    server = create_server(app, watched, sockets=[listener], threads=_THREADS, max_request_body_size=largest, **options)
    express.install(server, watched, state)
    handle_malformed(server)
    gc.freeze()
    announce(f"http://{f'[{host}]' if ':' in host else host}:{port}")
    server.run()
    return [job for job in state.jobs.all() if job.stage is Stage.RUNNING]


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        return ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        raise InputError(f"--host must be an address, such as 127.0.0.1 or 0.0.0.0, and is {host}.") from None
