"""The pages that read the ontology: search, hierarchy, concept, and why something follows."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from kg.curation.changes.logical_definition import can_define
from kg.errors import InputError, LimitError, NotFoundError
from kg.lookup.search.names import TYPO_SCORE, Match
from kg.model.concept import IS_A, PART_OF, RELATED_TO, Edge, Name, hierarchy_first
from kg.model.names import normalise, primary_language
from kg.model.resources import ResourceKind
from kg.model.selection import Selection
from kg.navigation.tree import Inferences, Tree, TreeNode
from kg.storage.journal.accounts import Role
from web.access import OpenAccess, may, needs
from web.pages.resources import resource_page
from web.parameters import flag, local_address, number, text
from web.rendering.drawing import neighbourhood
from web.rendering.templating import require_ontology
from web.state import LANGUAGE_COOKIE, concepts, language, reading, resources, state, workspace

blueprint = Blueprint("browse", __name__)
blueprint.before_request(require_ontology)
_MATCHES, _SUGGESTIONS = 50, 8
_YEAR = timedelta(days=365)
_CHILDREN = 100  # in one step of the tree
_LISTED = 12  # of a concept's relations of one kind, unless all are asked for
_PREVIEWED = 5  # of its proposals, mentions and changes


class TreeLevel(NamedTuple):
    """One page of a concept's children in the tree."""

    parent: str | None
    nodes: list[TreeNode]
    rest: int  # how many more there are
    offset: int  # at which those start
    opened: "TreeLevel | None"  # the one below, on the way to a concept


@blueprint.get("/search")
@needs(OpenAccess.VISITOR)
def search() -> str:
    query = text("q").strip()
    return render_template("search.html", query=query, matches=_with_retired(query, _MATCHES))


@blueprint.get("/language")
@needs(OpenAccess.VISITOR)
def choose_language() -> ResponseReturnValue:
    if (tag := text("tag")) not in concepts().label_languages():
        abort(400, f"tag must be one of: {', '.join(concepts().label_languages())}.")
    response, site = redirect(local_address("next") or url_for("overview.page"), 303), state().site
    response.set_cookie(
        LANGUAGE_COOKIE, tag, _YEAR, path=site.root or "/", secure=site.is_https, httponly=True, samesite="Lax"
    )
    return response


@blueprint.get("/search/suggestions")
@needs(OpenAccess.VISITOR)
def suggestions() -> str:
    """With `proposed`, also the new concepts that wait in the queue, and with `retired` those that are."""
    typed, proposed = text("q").strip(), []
    if flag("proposed") and may(Role.CURATOR):
        wanted = normalise(typed)
        claims = (claim for claim in workspace().queue.proposed_concepts() if wanted in normalise(claim.text))
        proposed = sorted(claims, key=lambda claim: len(claim.text))[: _SUGGESTIONS // 2]
    matches = (
        _with_retired(typed, _SUGGESTIONS) if flag("retired") else _found(typed, _SUGGESTIONS, ResourceKind.CONCEPT)
    )
    return render_template("parts/suggestions.html", matches=matches, proposed=proposed)


@blueprint.get("/hierarchy")
@needs(OpenAccess.VISITOR)
def hierarchy() -> str:
    tree = _tree()
    return render_template("hierarchy.html", tree=tree, level=_level(tree, None))


@blueprint.get("/hierarchy/branch")
@needs(OpenAccess.VISITOR)
def branch() -> str:
    """The children of `parent` from `offset` on, or else the roots, opened down to the concept `reveal`."""
    tree, shown = _tree(), text("reveal")
    way = tree.way_to(shown) if shown else []
    level = _level(tree, text("parent") or None, number("offset", 0), way)
    return render_template("parts/branch.html", tree=tree, level=level, current=shown)


@blueprint.get("/concept")
@needs(OpenAccess.VISITOR)
def concept() -> ResponseReturnValue:
    try:
        known, iri = concepts(), resources().resolve(text("iri", None))
    except NotFoundError:
        if not reading().individuals.tables().referring(iri := concepts().prefixes.expand(text("iri")), 1):
            raise
        return resource_page(iri)  # an individual that is only linked to
    except InputError:  # a name that several concepts have
        return redirect(url_for(".search", q=text("iri")))
    if iri not in known:
        return resource_page(iri)
    outgoing = [edge for edge in known.edges_from(iri) if edge.relation != RELATED_TO] + known.related(iri)
    incoming = [edge for edge in known.edges_to(iri) if edge.relation != RELATED_TO]
    inferred = Inferences([], [], False)
    with suppress(LimitError):
        inferred = workspace().inferences(iri)
    queue, about, is_reader = workspace().queue, Selection(about=iri), may(Role.READER)
    pending = list(queue.places(about, afresh=False)) if is_reader else []
    return render_template(
        "concept.html",
        concept=known.get(iri),
        about=reading().description(iri),
        instances=workspace().ontology.instances(iri, language=language(), limit=_LISTED),
        conventions=workspace().state.conventions,
        has_subsets=may(Role.CURATOR) and bool(workspace().state.subsets()),
        can_define=can_define(workspace().state),
        tree=_tree(),
        ancestry=known.hierarchy.ancestry(iri),
        names=_by_language(known.names_of(iri), known.profile.language, language()),
        mappings=[link for link in known.links_of(iri) if link.target not in known or known.is_imported(link.target)],
        outgoing=_by_relation([*outgoing, *inferred.edges]),
        incoming=_by_relation(incoming),
        inferred=inferred,
        listed=None if flag("all") else _LISTED,
        drawing=neighbourhood(iri, outgoing, incoming, inferred.edges, known),
        pending=len(pending),
        proposals=[
            replace(queue.as_stored(number), confidence=confidence) for confidence, number in pending[:_PREVIEWED]
        ],
        history=workspace().changes.newest(_PREVIEWED, about=iri) if is_reader else [],
    )


@blueprint.get("/concept/mentions")
@needs(Role.READER)
def mentions() -> str:
    iri, most = text("iri", None), _MATCHES if flag("all") else _PREVIEWED
    found = list(islice(workspace().mentions.of(concepts().names_of(iri)), most + 1))
    return render_template(
        "parts/mentions.html", iri=iri, mentions=found[:most], has_more=len(found) > most, is_all=flag("all")
    )


@blueprint.get("/why")
@needs(OpenAccess.VISITOR)
def why() -> str:
    words = (text("subject", None), text("relation") or None, text("object") or None)
    with state().explaining:
        return render_template("why.html", explanation=workspace().explain(*words, language()))


def _found(typed: str, limit: int, kind: ResourceKind | None = None) -> list[Match]:
    """Names in any language count. Among equals, those in the reader's come first."""
    tags = [language() or concepts().profile.language] * (len(concepts().label_languages()) > 1) + [""]
    matches = (match for tag in tags for match in resources().search(typed, tag, limit, kind=kind))
    found: dict[str, Match] = {}
    for match in sorted(matches, key=lambda match: -match.score):
        found.setdefault(match.iri, match)
    is_guess = [match.score <= TYPO_SCORE for match in found.values()]
    return [match for match in found.values() if all(is_guess) or match.score >= TYPO_SCORE][:limit]


def _with_retired(typed: str, limit: int) -> list[Match]:
    """A retired concept that has this very name or ID follows the live ones that have."""
    live = _found(typed, limit)
    exact = [match for match in live if normalise(match.matched) == normalise(typed)]
    return list({match.iri: match for match in (*exact, *concepts().retired_matches(typed), *live)}.values())


def _tree() -> Tree:
    if (relation := text("relation") or IS_A) not in (IS_A, PART_OF):
        abort(400, f"relation must be {IS_A} or {PART_OF}.")
    return workspace().tree(relation, inferred=flag("inferred"), language=language())


def _level(tree: Tree, parent: str | None, offset: int = 0, way: Sequence[str] = ()) -> TreeLevel:
    # Above the concept's own level, only the way down is of interest at first.
    shown, total = tree.page(parent, 0 if way[1:] else _CHILDREN, offset)
    following = offset + len(shown)
    shown += [step for step in way[:1] if step not in shown]
    opened = _level(tree, way[0], way=way[1:]) if way else None
    return TreeLevel(parent, tree.nodes(parent, shown), total - offset - len(shown), following, opened)


def _by_language(names: Sequence[Name], main: str, first: str) -> dict[str, list[Name]]:
    """The reader's language comes first, then the main one, and in each the label."""
    grouped = defaultdict(list)
    for name in sorted(
        names,
        key=lambda n: (
            primary_language(n.language or main) != first,
            (n.language or main) != main,
            n.language or main,
            n.scope != "label",
        ),
    ):
        grouped[name.language or main].append(name)
    return grouped


def _by_relation(edges: Sequence[Edge]) -> dict[str, list[Edge]]:
    grouped = defaultdict(list)
    for edge in hierarchy_first(edges):
        grouped[edge.relation].append(edge)
    return grouped
