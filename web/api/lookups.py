"""Calls that read the ontology."""

from typing import Annotated

from flask import Blueprint
from pydantic import Field

from kg import Concept, Match, Mention, Page, Route, Similarity, Statement, Term
from kg.navigation.ontology import Kin
from web.access import Open, needs
from web.api.batches import batched
from web.api.calls import typed
from web.parameters import Count, RequestModel
from web.state import workspace

blueprint = Blueprint("lookups", __name__, url_prefix="/api/v1")
visitors = needs(Open.VISITOR, reads_only=True)
Name = Annotated[str, Field(description="An IRI, CURIE or label.")]
Branch = Annotated[str, Field(description="Only this concept, and its kinds and parts.")]
Language = Annotated[str, Field(description="A language tag, such as `de`, for the labels.")]
Asserted = Annotated[bool, Field(description="Follow only stated edges.")]


class Search(RequestModel):
    q: str = Field(description="Some of a name, or an identifier.")
    lang: str = Field("", description="Only names in this language.")
    branch: Branch = ""
    retired: bool = Field(False, description="Find retired concepts too.")
    limit: int = Field(20, ge=1, le=200)
    offset: Count = 0


class Text(RequestModel):
    text: str
    lang: str = Field("", description="The text's language, if it is not the ontology's.")
    branch: Branch = ""
    longest: bool = Field(False, description="No overlaps: from the left, the longest mention at each place.")


class One(RequestModel):
    concept: Name
    lang: Language = ""


class Paged(One):
    limit: int = Field(100, ge=1, le=10_000)
    offset: Count = 0


class Relatives(Paged):
    direct: bool = Field(False, description="Only the nearest.")
    asserted: Asserted = False

    def of(self, kin: Kin) -> Page[Term]:
        return kin(self.concept, language=self.lang, **self.model_dump(exclude={"concept", "lang"}))


class Associations(Paged):
    relation: str = Field("", description="Only `related-to`, or this property of the ontology.")
    incoming: bool = Field(False, description="The edges to the concept, in place of those from it.")


class Ends(One):
    other: Name
    any_edge: bool = Field(False, description="The shortest way by stated edges of any relation.")


class Pair(One):
    other: Name
    asserted: Asserted = False


@blueprint.get("/lookup")
@visitors
@typed(404)
def lookup(asked: Search) -> list[Match]:
    """Search for concepts. The best match comes first."""
    return workspace().lookup(
        asked.q, asked.lang, asked.limit, branch=asked.branch, retired=asked.retired, offset=asked.offset
    )


@blueprint.route("/annotate", methods=["GET", "POST"])
@visitors
@typed(404, 422)
def annotate(asked: Text) -> list[Mention]:
    """Find concepts in a text. `start` and `end` count Unicode code points."""
    return workspace().annotate(asked.text, asked.lang, branch=asked.branch, longest=asked.longest)


@blueprint.get("/concepts/<path:concept>", merge_slashes=False)
@visitors
@typed(404)
def concepts(asked: One) -> Concept:
    """Names, definition, stated edges and mappings. With `lang`, `names` and `synonyms` are only those in it."""
    return workspace().ontology.concept(asked.concept, asked.lang)


@blueprint.get("/ancestors")
@visitors
@typed(404, 422)
def ancestors(asked: Relatives) -> Page[Term]:
    """What a concept is a kind of. By default, all that follows in OWL 2 EL."""
    return asked.of(workspace().ontology.ancestors)


@blueprint.get("/descendants")
@visitors
@typed(404, 422)
def descendants(asked: Relatives) -> Page[Term]:
    """The kinds of a concept. By default, all that follow in OWL 2 EL."""
    return asked.of(workspace().ontology.descendants)


@blueprint.get("/parts")
@visitors
@typed(404, 422)
def parts(asked: Relatives) -> Page[Term]:
    """The parts of a concept. By default, all that follow in OWL 2 EL, such as those of its kinds."""
    return asked.of(workspace().ontology.parts)


@blueprint.get("/wholes")
@visitors
@typed(404, 422)
def wholes(asked: Relatives) -> Page[Term]:
    """What a concept is part of. By default, all that follows in OWL 2 EL."""
    return asked.of(workspace().ontology.wholes)


@blueprint.get("/associations")
@visitors
@typed(404)
def associations(asked: Associations) -> Page[Statement]:
    """Stated edges besides is-a and part-of. `related-to` goes both ways."""
    options = asked.model_dump(exclude={"concept", "lang"})
    return workspace().ontology.associations(asked.concept, language=asked.lang, **options)


@blueprint.get("/path")
@visitors
@typed(404, 422)
def path(asked: Ends) -> Route:
    """The edges from one concept to another. It goes through the hierarchy, or else by the fewest stated edges."""
    return workspace().ontology.path(asked.concept, asked.other, any_edge=asked.any_edge, language=asked.lang)


@blueprint.get("/similarity")
@visitors
@typed(404, 422)
def similarity(asked: Pair) -> Similarity:
    """How alike two concepts are. From 0 to 1, the score is the share of their ancestors that both have."""
    return workspace().ontology.similarity(asked.concept, asked.other, asserted=asked.asserted, language=asked.lang)


for view in (lookup, concepts, ancestors, descendants, parts, wholes, associations, path, similarity):
    blueprint.post(f"/batch/{view.__name__}")(visitors(batched(view, "q" if view is lookup else "concept")))
