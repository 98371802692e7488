"""Calls that read the ontology."""

from typing import Annotated

from flask import Blueprint
from pydantic import Field

from kg import Match, Mention, Page, Route, Similarity, Statement, Term
from kg.lookup.description import DescribedConcept
from kg.model.data import DataGraph
from kg.model.resources import ResourceKind
from kg.navigation.ontology import RelativesLookup
from kg.suggesting.suggestion import Suggestion
from web.access import OpenAccess, needs
from web.api.batches import batched
from web.api.endpoints import typed
from web.parameters import Count, RequestModel
from web.state import workspace

blueprint = Blueprint("lookups", __name__, url_prefix="/api/v1")
visitors = needs(OpenAccess.VISITOR, reads_only=True)
Name = Annotated[str, Field(description="An IRI, CURIE or label.")]
Branch = Annotated[str, Field(description="Only this concept, and its kinds and parts.")]
Language = Annotated[str, Field(description="A language tag, such as `de`, for the labels.")]
Asserted = Annotated[bool, Field(description="Follow only stated edges.")]


class SearchRequest(RequestModel):
    """Part of a name, with filters and the page that is wanted."""

    q: str = Field(description="Some of a name, or an identifier.")
    lang: str = Field("", description="Only names in this language.")
    branch: Branch = ""
    retired: bool = Field(False, description="Find retired concepts too.")
    kind: ResourceKind | None = Field(None, description="Only concepts, properties, collections or individuals.")
    limit: int = Field(20, ge=1, le=200)
    offset: Count = 0


class AnnotateRequest(RequestModel):
    """A text in which to find concepts."""

    text: str
    lang: str = Field("", description="The text's language, if it is not the ontology's.")
    branch: Branch = ""
    longest: bool = Field(False, description="No overlaps: from the left, the longest mention at each place.")


class ConceptRequest(RequestModel):
    """One concept, and the language for its labels."""

    concept: Name
    lang: Language = ""


class SuggestRequest(RequestModel):
    """A term that the ontology may lack."""

    label: str
    definition: str = Field("", description="Helps to find its parent.")


class PagedRequest(ConceptRequest):
    """A concept, and which page of a list about it is wanted."""

    limit: int = Field(100, ge=1, le=10_000)
    offset: Count = 0


class RelativesRequest(PagedRequest):
    """A concept whose ancestors, descendants, wholes or parts are wanted."""

    direct: bool = Field(False, description="Only the nearest.")
    asserted: Asserted = False

    def of(self, lookup: RelativesLookup) -> Page[Term]:
        return lookup(self.concept, language=self.lang, **self.model_dump(exclude={"concept", "lang"}))


class AssociationsRequest(PagedRequest):
    """A concept whose edges besides is-a and part-of are wanted."""

    relation: str = Field("", description="Only `related-to`, or this property of the ontology.")
    incoming: bool = Field(False, description="The edges to the concept, in place of those from it.")


class PathRequest(ConceptRequest):
    """The concepts at the two ends of a path."""

    other: Name
    any_edge: bool = Field(False, description="The shortest way by stated edges of any relation.")


class SimilarityRequest(ConceptRequest):
    """Two concepts to compare by their ancestors."""

    other: Name
    asserted: Asserted = False


@blueprint.get("/lookup")
@visitors
@typed(404)
def lookup(params: SearchRequest) -> list[Match]:
    """Search for concepts, properties, collections and individuals. The best match comes first."""
    return workspace().lookup(
        params.q,
        params.lang,
        params.limit,
        branch=params.branch,
        retired=params.retired,
        offset=params.offset,
        kind=params.kind,
    )


@blueprint.route("/annotate", methods=["GET", "POST"])
@visitors
@typed(404, 422)
def annotate(params: AnnotateRequest) -> list[Mention]:
    """Find concepts in a text. `start` and `end` count Unicode code points."""
    return workspace().annotate(params.text, params.lang, branch=params.branch, longest=params.longest)


@blueprint.get("/concepts/<path:concept>", merge_slashes=False)
@visitors
@typed(404)
def concepts(params: ConceptRequest) -> DescribedConcept:
    """All that the file says of a concept. With `lang`, `names` and `synonyms` are only those in it."""
    return workspace().ontology.concept(params.concept, params.lang)


@blueprint.get("/suggest")
@visitors
@typed(422)
def suggest(params: SuggestRequest) -> Suggestion:
    """Complete a new term from the ontology's own patterns. It changes nothing."""
    return workspace().suggest(params.label, params.definition)


@blueprint.get("/ancestors")
@visitors
@typed(404, 422)
def ancestors(params: RelativesRequest) -> Page[Term]:
    """What a concept is a kind of. By default, all that follows in OWL 2 EL."""
    return params.of(workspace().ontology.ancestors)


@blueprint.get("/descendants")
@visitors
@typed(404, 422)
def descendants(params: RelativesRequest) -> Page[Term]:
    """The kinds of a concept. By default, all that follow in OWL 2 EL."""
    return params.of(workspace().ontology.descendants)


@blueprint.get("/parts")
@visitors
@typed(404, 422)
def parts(params: RelativesRequest) -> Page[Term]:
    """The parts of a concept. By default, all that follow in OWL 2 EL, such as those of its kinds."""
    return params.of(workspace().ontology.parts)


@blueprint.get("/wholes")
@visitors
@typed(404, 422)
def wholes(params: RelativesRequest) -> Page[Term]:
    """What a concept is part of. By default, all that follows in OWL 2 EL."""
    return params.of(workspace().ontology.wholes)


@blueprint.get("/associations")
@visitors
@typed(404)
def associations(params: AssociationsRequest) -> Page[Statement]:
    """Stated edges besides is-a and part-of. `related-to` goes both ways."""
    options = params.model_dump(exclude={"concept", "lang"})
    return workspace().ontology.associations(params.concept, language=params.lang, **options)


@blueprint.get("/instances")
@visitors
@typed(404, 422)
def instances(params: PagedRequest) -> Page[Term]:
    """The individuals of the ontology and the data that belong to a concept, stated or inferred."""
    return workspace().ontology.instances(
        params.concept, language=params.lang, limit=params.limit, offset=params.offset
    )


@blueprint.get("/data")
@visitors
@typed()
def data(params: RequestModel) -> list[DataGraph]:
    """List the graphs of instance data. The Graph Store Protocol at /sparql/data loads and drops them."""
    return workspace().data.graphs()


@blueprint.get("/path")
@visitors
@typed(404, 422)
def path(params: PathRequest) -> Route:
    """The edges from one concept to another. It goes through the hierarchy, or else by the fewest stated edges."""
    return workspace().ontology.path(params.concept, params.other, any_edge=params.any_edge, language=params.lang)


@blueprint.get("/similarity")
@visitors
@typed(404, 422)
def similarity(params: SimilarityRequest) -> Similarity:
    """How alike two concepts are. From 0 to 1, the score is the share of their ancestors that both have."""
    return workspace().ontology.similarity(params.concept, params.other, asserted=params.asserted, language=params.lang)


for view in (lookup, concepts, ancestors, descendants, parts, wholes, associations, path, similarity):
    blueprint.post(f"/batch/{view.__name__}")(visitors(batched(view, "q" if view is lookup else "concept")))
