"""Login by the link that `serve` prints. Scripts send the same token as a bearer token."""

import hmac

from flask import Blueprint, Request, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user

from kg.workspace import local_user
from web.state import state

blueprint = Blueprint("auth", __name__)
login_manager = LoginManager()


class Curator(UserMixin):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        self.id = name


def _curator_for(token: str | None) -> Curator | None:
    return Curator(local_user()) if hmac.compare_digest((token or "").encode(), state().token.encode()) else None


def _curator_of_request(incoming: Request) -> Curator | None:
    return _curator_for(incoming.authorization.token if incoming.authorization else None)


login_manager.user_loader(Curator)
login_manager.request_loader(_curator_of_request)


def require_login() -> None:
    if not current_user.is_authenticated:
        abort(401, "Open the login link that `ontograft serve` printed. Each start of the server prints a new one.")


@blueprint.get("/login")
def login() -> ResponseReturnValue:
    if curator := _curator_for(request.args.get("token")):
        login_user(curator)
    require_login()
    return redirect(url_for("review.queue"))
