"""The pages of properties, collections and individuals, and the list of a concept's instances."""

from collections import defaultdict
from collections.abc import Iterable

from flask import Blueprint, render_template

from kg.model import vocabulary as v
from kg.model.concept import PART_OF
from kg.model.data import Term
from kg.model.resources import ResourceKind
from kg.reasoning.individuals.contradictions import contradiction_of
from kg.reasoning.individuals.properties import is_auxiliary
from web.access import OpenAccess, needs
from web.parameters import number, text
from web.rendering.templating import require_ontology
from web.state import concepts, language, reading, resources, state, workspace

blueprint = Blueprint("resources", __name__)
blueprint.before_request(require_ontology)

_PAGE_SIZE = 100
_MOST_LINKS = 200  # inferred ones, and incoming ones


@blueprint.get("/concept/instances")
@needs(OpenAccess.VISITOR)
def instances() -> str:
    iri = concepts().resolve(text("iri", None))
    page = workspace().ontology.instances(iri, language=language(), limit=_PAGE_SIZE, offset=number("offset", 0))
    return render_template("instances.html", iri=iri, page=page)


def resource_page(iri: str) -> str:
    kind, about = resources().kind(iri) or ResourceKind.INDIVIDUAL, reading().description(iri)
    names = concepts() if (index := resources().names_of(iri)) is None else index
    found: dict[str, object] = {}
    if kind is ResourceKind.PROPERTY:
        edges = concepts().hierarchy.some_edges(
            [PART_OF if iri == concepts().profile.part_of else iri], _PAGE_SIZE // 5
        )
        found = {"narrower": about.subjects(v.SUBPROPERTY_OF), "inverses": about.subjects(v.INVERSE_OF), "uses": edges}
    elif kind is ResourceKind.INDIVIDUAL:
        tables = reading().individuals.tables()
        classes, inferred = set(tables.classes_of(iri)), tables.about(iri, stated=False, limit=_MOST_LINKS + 1)
        incoming = tables.referring(iri, _MOST_LINKS + 1)
        found = {
            "classes": sorted(classes - {v.NOTHING, *(one.axiom.value for one in about.logical)}, key=concepts().label),
            "inferred": _by_role((role, value) for _, role, value in inferred[:_MOST_LINKS]),
            "incoming": _by_role((role, subject) for subject, role, _ in incoming[:_MOST_LINKS]),
            "is_cut": max(len(inferred), len(incoming)) > _MOST_LINKS,
        }
        if v.NOTHING in classes:
            with state().explaining:
                found["contradiction"] = contradiction_of(iri, reading())
    return render_template("resource.html", iri=iri, kind=kind, about=about, names=names, **found)


def _by_role(links: Iterable[tuple[str, Term]]) -> dict[str, list[Term]]:
    grouped = defaultdict(list)
    for role, end in links:
        if not is_auxiliary(role):
            grouped[role].append(end)
    return grouped
