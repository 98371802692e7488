"""One's own password and tokens, and the team's accounts."""

from collections.abc import Callable

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from kg.errors import InputError, OntograftError
from kg.storage.journal.accounts import PASSWORD_CHARACTERS, Role
from web.access import may, needs
from web.pages.login import begin_session
from web.parameters import choice, text
from web.rendering.hints import PAGES
from web.state import workspace

blueprint = Blueprint("team", __name__)
blueprint.context_processor(lambda: {"roles": list(Role), "shortest_password": PASSWORD_CHARACTERS[0]})


@blueprint.get("/account")
@needs(Role.READER)
def account(secret: str = "") -> ResponseReturnValue:
    if not len(workspace().accounts):
        return redirect(url_for(".page"))
    return render_template("account.html", tokens=workspace().accounts.tokens(current_user.name), secret=secret)


@blueprint.post("/account/password")
@needs(Role.READER)
def change_password() -> ResponseReturnValue:
    def change() -> str:
        accounts = workspace().accounts
        known = accounts.verify(current_user.name, text("current"), request.remote_addr or "")
        accounts.set_password(known.name, _new_password())
        begin_session(known)
        return "Your password is changed, and your other sessions have ended."

    return _flash_and_redirect(change, ".account")


@blueprint.post("/account/tokens")
@needs(Role.READER)
def add_token() -> ResponseReturnValue:
    try:
        return account(workspace().accounts.add_token(current_user.name, text("purpose"))[1])
    except InputError as error:
        flash(error.worded(PAGES), "problem")
        return redirect(url_for(".account"), 303)


@blueprint.post("/account/tokens/<int:token>/revoke")
@needs(Role.READER)
def revoke_token(token: int) -> ResponseReturnValue:
    def revoke() -> str:
        workspace().accounts.revoke(token, None if may(Role.ADMIN) else current_user.name)
        return "The token is revoked."

    return _flash_and_redirect(revoke, ".page" if text("from") == "team" else ".account")


@blueprint.get("/team")
@needs(Role.ADMIN)
def page() -> str:
    return render_template("team.html", accounts=workspace().accounts.all(), tokens=workspace().accounts.tokens())


@blueprint.post("/team")
@needs(Role.ADMIN)
def add_account() -> ResponseReturnValue:
    accounts = workspace().accounts
    is_first = not len(accounts)
    try:
        added = accounts.add(text("name").strip(), _new_password(), choice("role", Role))
    except OntograftError as error:
        flash(error.worded(PAGES), "problem")
        return redirect(url_for(".page", name=text("name")[:500], role=choice("role", Role)), 303)
    if is_first:  # the login link stops working
        begin_session(added)
    flash(f"Added the {added.role} {added.name}." + " You are logged in with it." * is_first)
    return redirect(url_for(".page"), 303)


@blueprint.post("/team/<name>")
@needs(Role.ADMIN)
def change_account(name: str) -> ResponseReturnValue:
    def change() -> str:
        accounts = workspace().accounts
        if accounts.get(name).name == current_user.name:
            raise InputError("Another admin must change or remove your own account.")
        match text("action"):
            case "role":
                accounts.set_role(name, choice("role", Role) or abort(400, "Give role."))
                return f"{name} now has the role {accounts.get(name).role}."
            case "password":
                accounts.set_password(name, text("password"))
                return f"{name} has a new password."
            case "remove":
                accounts.remove(name)
                return f"Removed {name}."
        raise InputError("action must be role, password or remove.")

    return _flash_and_redirect(change, ".page")


def _new_password() -> str:
    if text("again", text("password")) != text("password"):
        raise InputError("The two passwords differ.")
    return text("password")


def _flash_and_redirect(action: Callable[[], str], endpoint: str) -> ResponseReturnValue:
    try:
        flash(action())
    except OntograftError as error:
        flash(error.worded(PAGES), "problem")
    return redirect(url_for(endpoint), 303)
