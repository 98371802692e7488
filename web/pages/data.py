"""The graphs of instance data."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from kg.storage.journal.accounts import Role
from web.access import OpenAccess, needs
from web.jobs.job import Task
from web.jobs.runner import latest
from web.parameters import text
from web.rendering.templating import require_ontology
from web.state import state, workspace

blueprint = Blueprint("data", __name__, url_prefix="/data")
blueprint.before_request(require_ontology)


@blueprint.get("")
@needs(OpenAccess.VISITOR)
def page() -> str:
    return render_template("data.html", graphs=workspace().data.graphs(), job=latest(state().jobs.all(), Task.DATA))


@blueprint.post("/drop")
@needs(Role.CURATOR)
def drop() -> ResponseReturnValue:
    dropped = workspace().data.drop(text("graph", None), current_user.name)
    flash(f"Dropped {dropped.graph}. Revision {dropped.revision} in the history can undo that.")
    return redirect(url_for(".page"), 303)
