"""The EL reasoner on seeded random ontologies, beside a fresh run and beside HermiT."""

import copy
import marshal
import random

import pytest

from kg.reasoning.el.explaining import explain, follows
from kg.reasoning.el.reasoner import Reasoner
from tests.random_logic import CLASSES, NOTHING, PART_OF, ROLES, SOME, formula

GOAL = "urn:goal"


def fresh(formulas):
    reasoner = Reasoner(PART_OF)
    reasoner.add(formulas)
    return reasoner


def reopened(formulas):
    """As the next command finds it."""
    first = fresh(formulas)
    rows = {atom: marshal.dumps(row) for atom, row in first.rows()}
    return Reasoner(
        PART_OF, first.state.roles.formulas, lambda atom: marshal.loads(rows.get(atom, marshal.dumps(None)))
    )


def results(reasoner, classes=CLASSES):
    taxonomy = {c: (reasoner.kinds(c), reasoner.wholes(reasoner.state.of(c))) for c in classes}
    return reasoner.is_consistent(), taxonomy


def conclusions():
    return [
        ("SubClassOf", low, above)
        for low in CLASSES
        for high in CLASSES
        for above in (high if high != low else NOTHING, *((SOME, role, high) for role in ROLES[:2]))
    ]


def entailed(hermit, formulas, conclusion):
    _, low, above = conclusion
    return not hermit.assume([*formulas, ("SubClassOf", above, GOAL)]) or hermit.is_below(low, GOAL)


@pytest.mark.parametrize("start", [fresh, reopened])
@pytest.mark.parametrize("seed", range(25))
def test_after_any_additions_and_removals_the_state_is_that_of_a_fresh_run(seed, start):
    rng = random.Random(seed)
    formulas = [formula(rng, beyond=seed % 3 == 0) for _ in range(15)]
    reasoner = start(formulas)
    for _ in range(40):
        if rng.random() < len(formulas) / 45:
            reasoner.remove([formulas.pop(rng.randrange(len(formulas))) for _ in range(rng.randint(1, 2)) if formulas])
        else:
            reasoner.add(added := [formula(rng, beyond=seed % 3 == 0) for _ in range(rng.randint(1, 2))])
            formulas += added
        # Asking about a few classes leaves the others closed, as in a large ontology.
        some, expected = rng.sample(CLASSES, 2), fresh(formulas)
        assert results(reasoner, some) == results(expected, some)
        described = expected.state.inclusions.keys() & CLASSES
        assert described & reasoner.dependents(some) == described & expected.dependents(some)
        assert described & reasoner.empty() == described & expected.empty()
    assert results(reasoner) == results(fresh(formulas))


@pytest.mark.parametrize("seed", range(15))
def test_a_trial_gives_the_right_answer_and_leaves_no_trace(seed):
    def everything():
        state = reasoner.state
        joins = {atom: partners for atom, partners in state.joins.items() if partners}
        backwards = [
            {atom: links for atom, links in table.items() if links} for table in (state.subsumees, state.users)
        ]
        tables = state.inclusions, joins, state.lhs_existentials, state.subsumers, state.steps, state.roles.formulas
        return copy.deepcopy([*tables, *backwards])

    rng = random.Random(seed)
    formulas = list(dict.fromkeys(formula(rng) for _ in range(20)))
    reasoner = fresh(formulas)
    known, before = results(reasoner)[1], everything()
    for _ in range(15):
        outer, inner = formula(rng), ("SubClassOf", *rng.sample(CLASSES, 2))
        with reasoner.supposing([outer]):
            with reasoner.supposing([inner]):
                assert results(reasoner) == results(fresh([*formulas, outer, inner]))
            assert results(reasoner) == results(fresh([*formulas, outer]))
        with reasoner.supposing([inner]) as gains:
            for iri in CLASSES:
                assert gains.get(iri, set()) & {*CLASSES, NOTHING} == reasoner.kinds(iri) - known[iri][0]
        for edge in (f for f in formulas if f[0] == "SubClassOf" and {f[1], f[2]} <= set(CLASSES)):
            rest = fresh([other for other in formulas if other != edge])
            assert reasoner.entails_without(edge, *edge[1:]) == rest.entails(*edge[1:])
        assert everything() == before


@pytest.mark.parametrize("seed", range(60))
def test_it_finds_nothing_that_hermit_does_not_and_within_el_all_that_it_does(hermit, seed):
    rng = random.Random(seed)
    formulas, reasoner = [formula(rng, beyond=seed % 3 == 0) for _ in range(rng.randint(12, 28))], Reasoner(PART_OF)
    is_exact = reasoner.add(formulas)
    goals = {above: f"{GOAL}{number}" for number, above in enumerate({conclusion[2] for conclusion in conclusions()})}
    if not hermit.assume([*formulas, *(("SubClassOf", above, goal) for above, goal in goals.items())]):
        assert not is_exact or not reasoner.is_consistent()
        return
    ours = {conclusion for conclusion in conclusions() if follows(reasoner, conclusion)}
    theirs = {c for c in (conclusions() if is_exact else ours) if hermit.is_below(c[1], goals[c[2]])}
    assert (reasoner.is_consistent(), ours) == (True, theirs)


@pytest.mark.parametrize("seed", range(20))
def test_an_explanation_entails_its_conclusion_and_needs_every_axiom(hermit, seed):
    rng = random.Random(seed)
    formulas = [formula(rng) for _ in range(28)]
    reasoner = reopened(formulas[:20])
    reasoner.add(formulas[20:])
    explained = {c: explain(reasoner, c) for c in conclusions() if follows(reasoner, c)}
    for conclusion, why in explained.items():
        assert set(why) <= set(formulas) and follows(fresh(why), conclusion)
        assert not any(follows(fresh([f for f in why if f != left]), conclusion) for left in why)
    for conclusion in sorted(explained, key=lambda c: -len(explained[c]))[:3]:
        why = explained[conclusion]
        assert entailed(hermit, why, conclusion)
        if Reasoner(PART_OF).add(why) and reasoner.is_consistent():
            assert not any(entailed(hermit, [f for f in why if f != left], conclusion) for left in why)
