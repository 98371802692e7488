"""Translating a text, and correcting its sentences."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from kg.errors import OntograftError
from kg.model.names import primary_language
from kg.storage.journal.accounts import Role
from web.access import needs
from web.parameters import text
from web.rendering.hints import PAGES
from web.rendering.templating import require_ontology
from web.state import concepts, state, workspace

blueprint = Blueprint("translation", __name__)


@blueprint.route("/translate", methods=["GET", "POST"])
@needs(Role.READER)
def page() -> ResponseReturnValue:
    if elsewhere := require_ontology():
        return elsewhere
    main, languages = concepts().profile.language, workspace().languages
    source = text("source") or main
    target = text("target") or next((tag for tag in languages if tag != primary_language(source)), "")
    translation, problem = None, None
    if request.method == "POST" and text("text").strip():
        try:
            translation = state().consumers.translate(text("text"), source, target)
        except OntograftError as error:
            problem = error.worded(PAGES)
    return render_template(
        "translate.html",
        typed=text("text"),
        source=source,
        target=target,
        languages=languages,
        translation=translation,
        problem=problem,
    )
