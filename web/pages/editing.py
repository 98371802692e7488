"""The forms that change a concept, and their preview."""

from flask import Blueprint, abort, jsonify, render_template
from flask.typing import ResponseReturnValue

from kg.storage.journal.accounts import Role
from web import changes
from web.access import needs
from web.parameters import concept, parsed, text
from web.rendering.templating import errors_as_json
from web.state import workspace

blueprint = Blueprint("editing", __name__, url_prefix="/edit")


@blueprint.get("")
@needs(Role.CURATOR)
def form() -> str:
    if text("action") not in changes.ACTIONS:
        abort(400, f"action must be one of: {', '.join(changes.ACTIONS)}.")
    fields = {name: text(name) for name in ("action", "relation", "object", "old", "language", "scope")}
    return render_template("parts/edit.html", subject=concept("subject"), **fields)


@blueprint.post("/preview")
@needs(Role.CURATOR)
@errors_as_json
def preview() -> ResponseReturnValue:
    if text("ids"):
        change = changes.amendment(parsed(changes.Acceptance))
    else:
        change = (asked := parsed(changes.Edit)).change(asked.action)
    found = workspace().editing.preview(change)
    return jsonify(html=render_template("parts/preview.html", preview=found))


@blueprint.post("")
@needs(Role.CURATOR)
@errors_as_json
def make() -> ResponseReturnValue:
    return jsonify(decisions=[changes.make(parsed(changes.Edit))])
