"""What every template can use."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, wraps
from typing import ParamSpec
from urllib.parse import quote, urlencode

from babel import Locale, UnknownLocaleError
from flask import Flask, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from werkzeug.local import LocalProxy

from kg.errors import InputError, LimitError, RefusedError
from kg.model import vocabulary as v
from kg.model.concept import Definition
from kg.model.names import primary_language
from kg.model.proposal import Evidence, paper_url
from web.access import may, may_read, wants_json
from web.rendering.hints import PAGES
from web.state import concepts, reading, workspace

P = ParamSpec("P")


def install(app: Flask) -> None:
    # Globals, and not the context, so that imported macros are compiled and run once.
    app.jinja_env.globals.update(
        workspace=LocalProxy(workspace),
        concepts=LocalProxy(concepts),
        resources=LocalProxy(lambda: reading().resources),
        current_user=current_user,
        may=may,
        may_read=may_read,
        concept_url=concept_url,
        changed_url=changed_url,
        MEMBERSHIP=(v.SKOS + "member", v.SKOS + "memberList"),
        IN_SUBSET=v.IN_SUBSET,
        SYNONYM_TYPE=v.SYNONYM_TYPE,
    )
    app.jinja_env.filters.update(
        marked=marked,
        thousands="{:,}".format,
        counted=counted,
        clipped=clipped,
        spoken_first=spoken_first,
        local_name=v.local_name,
        paper_url=paper_url,
        language_name=language_name,
        as_options=lambda values: [(value, value) for value in values],
    )
    app.jinja_env.tests["web_address"] = is_web_address


def concept_url(iri: str) -> str:
    if "concept_page" not in g:
        g.concept_page = url_for("browse.concept")
    return f"{g.concept_page}?iri={quote(iri, safe=':/')}"


def changed_url(**changes: object) -> str:
    """This page's URL with other parameters. None leaves one out."""
    given = {key: value for key, value in {**request.args, **changes}.items() if value not in (None, "")}
    query = urlencode(given, safe=":/", quote_via=quote)
    return request.script_root + request.path + f"?{query}" * bool(query)


def is_web_address(iri: str) -> bool:
    """Any other IRI, such as one with the scheme `javascript`, is shown as text."""
    return bool(re.match(r"https?://[^\s/]", iri, re.IGNORECASE))


def marked(evidence: Evidence, context: int | None = None) -> Iterator[tuple[str, bool]]:
    """The quote in pieces, each with whether it is a term. It keeps about `context` characters beside the terms."""
    text, marks, position, stop = evidence.quote, sorted(evidence.marks), 0, len(evidence.quote)
    if context and marks and len(text) > 3 * context:
        position = text.rfind(" ", 0, max(marks[0][0] - context, 0)) + 1
        stop = found if (found := text.find(" ", marks[-1][1] + context)) > 0 else stop
        yield "… " * bool(position), False
    for start, end in marks:
        start = max(start, position)
        yield text[position:start], False
        if start < end:
            yield text[start:end], True
        position = max(start, end)
    yield text[position:stop] + " …" * (stop < len(text)), False


@cache
def language_name(tag: str) -> str:
    """As its speakers call it."""
    with suppress(UnknownLocaleError, ValueError):
        return Locale.parse(tag).get_language_name() or tag
    return tag


def clipped(text: str, most: int) -> str:
    """At a space, in a script that has any."""
    if len(text) <= most:
        return text
    return text[: cut if (cut := text.rfind(" ", 0, most)) > most // 2 else most] + " …"


def spoken_first(definitions: list[Definition], language: str) -> list[tuple[int, Definition]]:
    """Each with its number from 1, by which a form names it."""
    return sorted(
        enumerate(definitions, 1), key=lambda one: not language or primary_language(one[1].language) != language
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun + 's'}"


def errors_as_json(view: Callable[P, ResponseReturnValue]) -> Callable[P, ResponseReturnValue]:
    """For calls from our scripts, to which bad input or a refusal is an answer to show, and no failure."""

    @wraps(view)
    def answer(*arguments: P.args, **options: P.kwargs) -> ResponseReturnValue:
        try:
            return view(*arguments, **options)
        except (InputError, RefusedError, LimitError) as error:
            return jsonify(problem=error.worded(PAGES))

    return answer


def require_ontology() -> ResponseReturnValue | None:
    """Until there is one, pages lead to its upload."""
    return None if workspace().revision or wants_json() else redirect(url_for("overview.page"))
