"""The review queue."""

import secrets
from collections.abc import Iterator
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from kg.errors import AlreadyDecidedError, RefusedError
from kg.model.proposal import Evidence, Kind, Status
from web.auth import require_login
from web.parameters import choice, number
from web.state import state, workspace

blueprint = Blueprint("review", __name__)
blueprint.before_request(require_login)
_RECENT_DECISIONS = 8
_WAIT_SECONDS = 1.0  # after that the page moves on, and shows the outcome when it comes


@blueprint.get("/review")
def queue() -> str:
    status, kind = choice("status", Status) or Status.PENDING, choice("kind", Kind)
    about = request.args.get("about")
    counts = workspace().queue.counts(status, about)
    reader = session.setdefault("reader", secrets.token_hex(8)), status, kind, about
    page = state().trails.page(reader, workspace().queue.order(status, kind, about=about), number("page", 1))
    latest = session.pop("decision", None)
    return render_template(
        "review.html",
        proposals=workspace().queue.get_all(page.items),
        status=status,
        kind=kind,
        about=about,
        counts=counts,
        page=page.number,
        pages=page.last,
        latest=workspace().decisions.get(latest) if latest else None,
        recent=workspace().decisions.recent(_RECENT_DECISIONS),
    )


@blueprint.get("/review/decisions/<int(max=1000000000):decision>")
def outcome(decision: int) -> str:
    return render_template("decision.html", decision=workspace().decisions.get(decision))


@blueprint.post("/review/<int:proposal>")
def decide(proposal: int) -> ResponseReturnValue:
    decisions, action = workspace().decisions, request.form.get("action")
    try:
        if action in ("accept", "confirm"):
            session["decision"] = _begin_accepting(proposal, confirmed=action == "confirm")
            state().settle_in_background().join(_WAIT_SECONDS)
        elif action == "reject":
            session["decision"] = decisions.reject([proposal], current_user.id)[0].id
        elif action == "reopen":
            decisions.reopen([proposal])
            flash(f"Proposal {proposal} is back in the queue.")
        else:
            abort(400, "action must be accept, confirm, reject or reopen.")
    except AlreadyDecidedError:
        found = workspace().queue.get(proposal)
        if found.successor:
            flash(f"Another reading has taken the place of proposal {proposal}, as no. {found.successor}.")
        else:
            flash(f"Proposal {proposal} was decided elsewhere first. It is {found.status}.")
    except RefusedError as error:
        flash(str(error))
    place: dict[str, Any] = {name: request.args.get(name) for name in ("status", "kind", "about", "page")}
    return redirect(url_for(".queue", _anchor=f"row-{number('row', 1)}", **place), 303)


def _begin_accepting(proposal: int, *, confirmed: bool) -> int:
    decisions, curator = workspace().decisions, current_user.id
    if request.args.get("alternative"):
        return decisions.begin_accepting_alternative(proposal, number("alternative", 1), curator, confirmed=confirmed)
    return decisions.begin_accepting([proposal], curator, confirmed=confirmed)[0]


@blueprint.app_template_filter()
def marked(evidence: Evidence) -> Iterator[tuple[str, bool]]:
    """The quote in pieces, each with whether it is a term."""
    position = 0
    for start, end in evidence.marks:
        yield evidence.quote[position:start], False
        yield evidence.quote[start:end], True
        position = end
    yield evidence.quote[position:], False
