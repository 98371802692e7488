"""The history, and undo."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from kg.errors import RefusedError, UncheckedError
from kg.storage.journal.accounts import Role
from web.access import needs
from web.parameters import concept, flag, number, text
from web.rendering.templating import counted, require_ontology
from web.state import workspace

blueprint = Blueprint("history", __name__, url_prefix="/history")
blueprint.before_request(require_ontology)
_PAGE_SIZE = 50


@blueprint.get("")
@needs(Role.READER)
def page() -> str:
    about, author = concept("about"), text("author") or None
    entries = workspace().changes.newest(_PAGE_SIZE + 1, number("before", 0), about, author)
    older = entries[-2].entry.revision if len(entries) > _PAGE_SIZE else None
    return render_template("history.html", items=entries[:_PAGE_SIZE], older=older, about=about, author=author)


@blueprint.get("/<int:revision>")
@needs(Role.READER)
def change(revision: int, refusal: RefusedError | None = None) -> str:
    history = workspace().changes
    item = history.get(revision)
    return render_template(
        "change.html",
        item=item,
        described=history.described(item.entry),
        triples=[workspace().state.folder.data.sample(revision, _PAGE_SIZE, is_added=side) for side in (True, False)],
        touched=history.concepts(item.entry),
        comments=workspace().queue.comments(item.proposal.id) if item.proposal else [],
        refusal=refusal,
        can_be_confirmed=isinstance(refusal, UncheckedError),
        batch=flag("batch"),
    )


@blueprint.post("/<int:revision>")
@needs(Role.CURATOR)
def undo(revision: int) -> ResponseReturnValue:
    try:
        made = workspace().undoing.undo(revision, current_user.name, batch=flag("batch"), confirmed=flag("confirm"))
    except RefusedError as refusal:
        return change(revision, refusal), 409
    flash(
        f"Undid {counted(len(made), 'change' if made[0].delta else 'decision')}."
        if len(made) > 1
        else f"Undid revision {revision}."
    )
    return redirect(url_for(".page"), 303)
