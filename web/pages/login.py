"""Logging in and out."""

import secrets

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_user

from kg.errors import LoginError, ThrottledError
from kg.model.selection import Selection
from kg.storage.journal.accounts import Account
from web.access import OpenAccess, User, link_account, needs
from web.errors import status_of
from web.parameters import local_address, text
from web.rendering.hints import PAGES
from web.state import state, workspace

blueprint = Blueprint("login", __name__)


@blueprint.get("/login")
@needs(OpenAccess.ANYONE)
def form() -> ResponseReturnValue:
    # Opening the link again keeps the session, or pages that are open would lose their CSRF token.
    if (account := link_account(text("token"))) and not current_user.is_authenticated:
        state().link_sessions.add(secret := secrets.token_urlsafe(32))
        _begin(account, secret)
    if current_user.is_authenticated:
        return _redirect_to_next()
    return render_template("login.html"), 401 if text("token") else 200


@blueprint.post("/login")
@needs(OpenAccess.ANYONE)
def log_in() -> ResponseReturnValue:
    try:
        begin_session(workspace().accounts.verify(text("name"), text("password"), request.remote_addr or ""))
    except (LoginError, ThrottledError) as error:
        return render_template("login.html", problem=error.worded(PAGES), name=text("name")), status_of(error)
    return _redirect_to_next()


@blueprint.post("/logout")
@needs(OpenAccess.ANYONE)
def log_out() -> ResponseReturnValue:
    if current_user.is_authenticated:
        workspace().accounts.close_session(current_user.id)
        state().link_sessions.discard(current_user.id)
    session.clear()
    return redirect(url_for(".form"), 303)


def begin_session(account: Account) -> None:
    _begin(account, workspace().accounts.open_session(account.name))


def _begin(account: Account, secret: str) -> None:
    session.clear()
    session.permanent = True
    login_user(User(account, secret))


def _redirect_to_next() -> ResponseReturnValue:
    if wanted := local_address("next"):
        return redirect(wanted, 303)
    return redirect(url_for("review.page" if workspace().queue.count(Selection()) else "overview.page"), 303)
