"""Who is asking, and whether they may. Every route says what it needs, and one that does not is closed."""

import hmac
import ipaddress
import re
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Request, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user
from flask_wtf.csrf import CSRFProtect

from kg.storage.journal.accounts import Account, Role
from web.server.site import Site
from web.state import AppState, state, workspace

View = TypeVar("View", bound=Callable[..., Any])
MAX_REQUEST_BYTES = 1_000_000
MOST_FILES = 5000
FOR_PROGRAMS = ("/api", "/openapi.json", "/sparql", "/reconcile", "/healthz", "/metrics")
_FORWARDED = re.compile(r"(X_)?(ORIGINAL_)?FORWARDED|VIA$|\w*(REAL|CLIENT|CONNECTING)_IP$|X_ENVOY_")
_SEND_A_TOKEN = "Send a token, as `Authorization: Bearer TOKEN`."
login_manager = LoginManager()
csrf = CSRFProtect()


class OpenAccess(Enum):
    """Who may call a route that needs no role."""

    ANYONE = "anyone"
    VISITOR = "visitor"  # whoever may read the ontology
    LOCAL = "local"  # on loopback anyone, and elsewhere any account


class User(UserMixin):  # type: ignore[misc]
    """The account behind a request, as Flask-Login wants it."""

    def __init__(self, account: Account, secret: str, *, by_token: bool = False) -> None:
        self.name, self.role = account
        self.id = secret  # what Flask-Login keeps in the cookie
        self.by_token = by_token


def needs(access: Role | OpenAccess, *, upload: bool = False, reads_only: bool = False) -> Callable[[View], View]:
    """`reads_only` lets a POST come without a CSRF token."""

    def declare(view: View) -> View:
        vars(view).update(access=access, upload=upload, reads_only=reads_only)
        return view

    return declare


def may(role: str) -> bool:
    return bool(current_user.is_authenticated and current_user.role.includes(Role(role)))


def may_read() -> bool:
    return _is_open(state().site, _is_request_direct()) or bool(current_user.is_authenticated)


def admits(server: AppState, headers: Mapping[str, str], version: str) -> bool:
    """Whether `guard` is sure to let a program with these headers read. They are named as waitress does."""
    if not is_known(server.site, host := headers.get("HOST", "")):
        return False
    scheme, _, token = headers.get("AUTHORIZATION", "").partition(" ")
    return _is_open(server.site, _is_direct(host, headers, version)) or (
        scheme == "Bearer" and bool(server.workspace.accounts.of_token(token))
    )


def _is_open(site: Site, is_direct: bool) -> bool:
    return site.public_read or (site.is_local and is_direct)


def _is_direct(host: str, headers: Iterable[str], version: str) -> bool:
    """Whether a request is for this machine, and has come through no proxy."""
    # nginx adds no header unless it is told to, but forwards in HTTP/1.0, which no browser or library speaks.
    return _is_loopback(_host_in(host)) and not version.endswith("1.0") and not any(map(_FORWARDED.match, headers))


def _is_request_direct() -> bool:
    headers = (key.removeprefix("HTTP_") for key in request.environ if key.startswith("HTTP_"))
    return _is_direct(request.host, headers, request.environ.get("SERVER_PROTOCOL", ""))


def link_account(secret: str) -> Account | None:
    """Whoever started the server, for as long as the workspace has no account."""
    token = state().site.link_token
    return _local_admin() if token and hmac.compare_digest(secret.encode(), token.encode()) else None


def _local_admin() -> Account | None:
    return (
        Account(workspace().local_user, Role.ADMIN) if state().site.is_local and not len(workspace().accounts) else None
    )


def _user_of_session(secret: str) -> User | None:
    account = _local_admin() if secret in state().link_sessions else workspace().accounts.of_session(secret)
    return User(account, secret) if account else None


def _user_of_token(incoming: Request) -> User | None:
    """A token opens no pages, so one that leaks cannot make accounts or further tokens."""
    # Werkzeug's own reader fails on Basic credentials that are not ASCII.
    scheme, _, secret = incoming.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (secret := secret.strip()) and incoming.path.startswith(FOR_PROGRAMS):
        account = workspace().accounts.of_token(secret) or link_account(secret)
        return User(account, "", by_token=True) if account else None
    return None


login_manager.user_loader(_user_of_session)
login_manager.request_loader(_user_of_token)


def guard() -> ResponseReturnValue | None:
    """Runs before every request, and before its body is parsed."""
    if not is_known_host():
        abort(400, "This server does not answer to that host name. Start it with --url to give it one.")
    # Flask answers OPTIONS itself, and a browser's preflight has no token.
    if request.endpoint in (None, "static") or request.method == "OPTIONS":
        return None
    declared = vars(current_app.view_functions[request.endpoint or ""])
    access = declared["access"]
    if not _is_admitted(access):
        if request.method == "GET" and not wants_json():
            return redirect(url_for("login.form", next=request.script_root + request.full_path.rstrip("?")))
        is_program = request.path.startswith(FOR_PROGRAMS)
        abort(401, _SEND_A_TOKEN if is_program else "Please log in again.")
    if isinstance(access, Role):
        _require(access)
    if declared["upload"]:
        request.max_content_length = workspace().settings.limits.upload_bytes
    if not declared["reads_only"] and not getattr(current_user, "by_token", False):
        csrf.protect()
    return None


def _is_admitted(access: Role | OpenAccess) -> bool:
    if access is OpenAccess.ANYONE or (access is OpenAccess.LOCAL and state().site.is_local and _is_request_direct()):
        return True
    return may_read() if access is OpenAccess.VISITOR else bool(current_user.is_authenticated)


def is_a_write() -> bool:
    view = current_app.view_functions.get(request.endpoint or "")
    return request.method == "POST" and bool(view) and (not vars(view)["reads_only"] or "is_a_write" in g)


def require_token(role: Role) -> None:
    """For a write at a route that asks for no CSRF token, and so must not go by a cookie."""
    g.is_a_write = True
    if not getattr(current_user, "by_token", False):
        abort(401, _SEND_A_TOKEN)
    _require(role)


def _require(role: Role) -> None:
    if not may(role):
        abort(403, f"This needs the role {role}, and {current_user.name} is a {current_user.role}.")


def wants_json() -> bool:
    """Our own scripts say who they are, and show an error's message in the page."""
    return request.path.startswith(FOR_PROGRAMS) or "X-Ontograft-Page" in request.headers


def is_known_host() -> bool:
    return is_known(state().site, request.host)


def is_known(site: Site, header: str) -> bool:
    """Another site can make its own name resolve to this server. It cannot do that with an address."""
    return (host := _host_in(header)) in ("localhost", site.name) or _address(host) is not None


@lru_cache(maxsize=100)
def _host_in(header: str) -> str:
    try:
        return (urlsplit(f"//{header}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_loopback(host: str) -> bool:
    return host == "localhost" or bool((address := _address(host)) and address.is_loopback)


@lru_cache(maxsize=100)
def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
