"""The forms that change a concept, and their preview."""

from contextlib import suppress

from flask import Blueprint, abort, jsonify, render_template
from flask.typing import ResponseReturnValue
from flask_login import current_user

from kg.curation.changes.additions import AddConcept
from kg.curation.changes.logical_definition import can_define
from kg.errors import InputError
from kg.formats.syntaxes import UNTAGGED
from kg.storage.journal.accounts import Role
from web import changes
from web.access import needs
from web.pages.term_form import TermForm
from web.parameters import concept, parsed, text
from web.rendering.templating import errors_as_json
from web.state import language, reading, workspace

blueprint = Blueprint("editing", __name__, url_prefix="/edit")
_SHOWING_PRESENT = ("define", "synonym", "logical-definition", "annotate")


@blueprint.get("")
@needs(Role.CURATOR)
def form() -> str:
    if text("action") not in changes.ACTIONS:
        abort(400, f"action must be one of: {', '.join(changes.ACTIONS)}.")
    fields = {name: text(name) for name in ("action", "relation", "object", "old", "language", "scope")}
    subject, state = concept("subject"), reading()
    template = "parts/term.html" if fields["action"] == AddConcept.action else "parts/edit.html"
    about = state.description(subject) if subject and fields["action"] in _SHOWING_PRESENT else None
    return render_template(
        template,
        subject=subject,
        about=about,
        state=state,
        can_define=can_define(state),
        has_tags=state.outline.syntax not in UNTAGGED,
        **fields,
    )


@blueprint.get("/suggestion")
@needs(Role.CURATOR)
@errors_as_json
def suggestion() -> ResponseReturnValue:
    found = workspace().suggest(text("label"), text("definition"))
    html = render_template("parts/suggestion.html", suggestion=found)
    return jsonify(html=html, definition=found.definition, equivalent_to=found.equivalent_to)


@blueprint.get("/completions")
@needs(Role.CURATOR)
def completions() -> str:
    options = []
    with suppress(InputError):  # the preview tells what is wrong
        options = workspace().suggesting.options(text("q"))
    return render_template("parts/completions.html", typed=text("q"), options=options)


@blueprint.post("/preview")
@needs(Role.CURATOR)
@errors_as_json
def preview() -> ResponseReturnValue:
    if text("ids"):
        found = workspace().editing.preview(changes.amendment(parsed(changes.Acceptance)), language=language())
    else:
        found = workspace().editing.preview(parsed(TermForm).edit().wanted(), current_user.name, language())
    return jsonify(html=render_template("parts/preview.html", preview=found))


@blueprint.post("")
@needs(Role.CURATOR)
@errors_as_json
def make() -> ResponseReturnValue:
    return jsonify(decisions=[changes.make(parsed(TermForm).edit())])
