"""Serving a workspace on loopback."""

import ipaddress
import logging
import os
import secrets
import socket
from collections.abc import Callable

from waitress.server import create_server

from kg.errors import InputError
from kg.workspace import Workspace
from web.app import MAX_REQUEST_BYTES, create_app

_THREADS = 8


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes a free one."""
    try:
        address = ipaddress.ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        address = None
    if address is None or not address.is_loopback:
        raise InputError(
            f"Ontograft serves only on loopback, and {host} is not. From another machine, use an SSH tunnel."
        )
    try:
        return socket.create_server(
            (str(address), port), family=socket.AF_INET6 if address.version == 6 else socket.AF_INET
        )
    except OSError as error:
        raise InputError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. Choose another with --port."
        ) from error


def run(workspace: Workspace, listener: socket.socket, announce: Callable[[str, str], None]) -> None:
    """Calls `announce` with the address and the login link, then serves until interrupted."""
    host, port = listener.getsockname()[:2]
    host = f"[{host}]" if ":" in host else host
    token = secrets.token_urlsafe(24)
    app = create_app(workspace, token, host)
    app.extensions["ontograft"].settle_in_background()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(app, sockets=[listener], threads=_THREADS, max_request_body_size=2 * MAX_REQUEST_BYTES)
    announce(f"http://{host}:{port}", f"http://{host}:{port}/login?token={token}")
    server.run()
