"""The stored documents."""

import re

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from kg.errors import RefusedError
from kg.model.selection import Selection
from kg.storage.journal.accounts import Role
from web.access import needs
from web.parameters import number, text
from web.rendering.hints import PAGES
from web.state import workspace

blueprint = Blueprint("documents", __name__, url_prefix="/documents")
_PAGE_SIZE = 50
_MOST_QUOTED_WORDS = 200


@blueprint.get("")
@needs(Role.READER)
def page() -> str:
    offset = number("offset", 0)
    documents = workspace().documents.find(text("q").strip(), _PAGE_SIZE + 1, offset)
    following = offset + _PAGE_SIZE if len(documents) > _PAGE_SIZE else None
    return render_template("documents.html", documents=documents[:_PAGE_SIZE], following=following, query=text("q"))


@blueprint.get("/<digest>")
@needs(Role.READER)
def document(digest: str) -> str:
    found, words = workspace().documents.get(digest), text("quote").split()[:_MOST_QUOTED_WORDS]
    quoted = re.search(r"\s+".join(map(re.escape, words)), found.text) if words else None
    start, end = quoted.span() if quoted else (0, 0)
    return render_template(
        "document.html",
        document=found,
        digest=digest,
        pieces=(found.text[:start], found.text[start:end], found.text[end:]),
        pending=workspace().queue.count(Selection(document=digest)),
    )


@blueprint.post("/<digest>/remove")
@needs(Role.CURATOR)
def remove(digest: str) -> ResponseReturnValue:
    try:
        flash(str(workspace().documents.remove([digest])))
    except RefusedError as error:
        flash(error.worded(PAGES), "problem")
    return redirect(url_for(".page"), 303)
