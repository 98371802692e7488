"""Place the terms that curators have added to the Cell Ontology since 2019 in that version, by `learn --terms`."""

from workspaces import fresh, parser

from kg.documents.term_list import ListedTerm
from kg.model.change import Kind
from kg.model.concept import IS_A
from learners.learning import learn_terms
from learners.ontology import OntologyView


def main() -> None:
    given = parser(__doc__).parse_args()
    with fresh("cl", given.data, given.keep) as later:
        now, own = OntologyView.of(later.concepts, "en"), set(later.concepts.own_iris())
    for with_definitions in (False, True):
        with fresh("cells", given.data, given.keep) as workspace:
            then = set(workspace.concepts.iris(retired=False))
            added = [
                iri
                for iri in sorted(own & now.definitions.keys())
                if iri in now.names_of and iri not in workspace.concepts
            ]
            parents = {now.label(iri): now.targets(iri, IS_A) for iri in added if now.targets(iri, IS_A) & then}
            definitions = {now.label(iri): now.definitions[iri] * with_definitions for iri in added}
            learn_terms(workspace, "later terms", [ListedTerm(text, 0, definitions[text]) for text in parents])
            queue = workspace.queue
            claims = [proposal.claim for proposal in map(queue.as_stored, queue.order())]
            # A term under another new one counts by the concept that the two come to lie under.
            tops = {claim.text: next(iter(queue.awaited(claim).values()), claim) for claim in claims}
            right = sum(top.kind is Kind.CONCEPT and top.object in parents.get(text, ()) for text, top in tops.items())
            print(
                f"from the label{' and definition' * with_definitions}: {right / len(claims):.1%} of {len(claims)}",
                flush=True,
            )


if __name__ == "__main__":
    main()
