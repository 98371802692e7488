"""Classifying a text or many documents, and clustering them."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from kg.errors import OntograftError
from kg.storage.journal.accounts import Role
from web.access import needs
from web.jobs.job import Task
from web.jobs.runner import latest
from web.parameters import text
from web.rendering.hints import PAGES
from web.rendering.templating import require_ontology
from web.state import state, workspace

blueprint = Blueprint("classification", __name__)
_MOST_DEGREES = 15


@blueprint.route("/classify", methods=["GET", "POST"])
@needs(Role.READER)
def page() -> ResponseReturnValue:
    if elsewhere := require_ontology():
        return elsewhere
    stored, consumers, jobs = workspace().schemes, state().consumers, state().jobs.all()
    names, typed = stored.names(), text("text")
    scheme = stored.get(text("scheme") if text("scheme") in names else names[0]) if names else None
    answer, index, problem = None, None, None
    if request.method == "POST" and typed.strip():
        try:
            answer = consumers.classify(typed, scheme.name) if scheme else None
            index = [one for one in consumers.index(typed) if one["mention"]][:_MOST_DEGREES]
        except OntograftError as error:
            problem = error.worded(PAGES)
    return render_template(
        "classify.html",
        names=names,
        scheme=scheme,
        typed=typed,
        answer=answer,
        index=index,
        problem=problem,
        defining=latest(jobs, Task.DEFINE),
        job=latest(jobs, Task.CLASSIFY),
        max_upload=workspace().settings.limits.upload_bytes,
    )


@blueprint.post("/classify/examples")
@needs(Role.CURATOR)
def add_example() -> ResponseReturnValue:
    classifier = state().consumers.classifier
    scheme = classifier.scheme(text("scheme"))
    label = classifier.add_example(scheme, text("text"), text("class"), f"added by {current_user.name}")
    flash(f"The text is now an example of “{label}”.")
    return redirect(url_for("classification.page", scheme=scheme.name), 303)


@blueprint.get("/cluster")
@needs(Role.READER)
def clusters() -> ResponseReturnValue:
    job, max_upload = latest(state().jobs.all(), Task.CLUSTER), workspace().settings.limits.upload_bytes
    return require_ontology() or render_template("cluster.html", job=job, max_upload=max_upload)
