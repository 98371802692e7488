"""The Flask application."""

import zlib
from collections.abc import Iterable
from datetime import timedelta
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response

from kg.storage.journal.accounts import SESSION_DAYS
from kg.workspace import Workspace
from web import access, api, errors
from web.api import reconcile
from web.consumers import Consumers
from web.jobs.runner import Jobs
from web.pages import (
    browse,
    classification,
    data,
    deciding,
    documents,
    editing,
    history,
    jobs,
    login,
    overview,
    query,
    reference,
    resources,
    review,
    team,
    translation,
)
from web.rendering import templating
from web.server import cors, headers, monitoring
from web.server.commit_worker import CommitWorker
from web.server.metrics import Metrics
from web.server.site import Site
from web.sparql import protocol as sparql
from web.state import AppState, state


def create_app(workspace: Workspace, site: Site) -> Flask:
    app = Flask(__name__)
    app.config.update(
        SECRET_KEY=workspace.accounts.signing_key(),
        # Browsers share cookies between ports, and two workspaces may be served side by side.
        SESSION_COOKIE_NAME=f"ontograft-{zlib.crc32(bytes(workspace.path)):08x}",
        SESSION_COOKIE_PATH=site.root or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=site.is_https,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=SESSION_DAYS),
        MAX_CONTENT_LENGTH=access.MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=access.MAX_REQUEST_BYTES,
        MAX_FORM_PARTS=access.MOST_FILES + 10,  # and the form's other fields
        WTF_CSRF_CHECK_DEFAULT=False,  # `access.guard` asks for it, once it knows who sends how much
        WTF_CSRF_TIME_LIMIT=None,
    )
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    running, commit_worker = Jobs(workspace), CommitWorker(workspace.decisions)
    app.extensions["ontograft"] = AppState(
        workspace, site, running, commit_worker, Consumers(workspace), Metrics(workspace, running, commit_worker)
    )
    if site.url:
        app.wsgi_app = _at_its_url(app.wsgi_app, site)  # type: ignore[method-assign, assignment]
    access.login_manager.init_app(app, add_context_processor=False)
    access.csrf.init_app(app)
    app.before_request(monitoring.start_clock)
    app.before_request(access.guard)
    app.after_request(_add_headers)
    app.after_request(cors.allow_origin)
    templating.install(app)
    errors.install(app)
    for module in (
        overview,
        jobs,
        review,
        deciding,
        browse,
        resources,
        data,
        editing,
        history,
        documents,
        classification,
        translation,
        query,
        reference,
        login,
        team,
        api,
        sparql,
        reconcile,
        monitoring,
    ):
        app.register_blueprint(module.blueprint)
    return app


def _at_its_url(application: WSGIApplication, site: Site) -> WSGIApplication:
    """Links and the CSRF check go by the Host header, which a proxy may have replaced with our own address."""
    own = urlsplit(site.url).netloc.lower()

    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if access.is_known(site, environ.get("HTTP_HOST", "")):
            environ["HTTP_HOST"] = own
        return application(environ, start_response)

    return call


def _add_headers(response: Response) -> Response:
    for name, value in headers.standard(state().site, response.status_code, response.mimetype).items():
        response.headers.setdefault(name, value)
    return response
