"""Property chains, where they meet inverses and subproperties."""

import json
import random
import shutil
import subprocess
import sys

import pytest

from kg.model.proposal import Level
from kg.reasoning.dl.hermit import HermitFailedError
from kg.reasoning.formulas import SOME, SUBCLASS
from tests.random_logic import CLASSES, INDIVIDUALS, NAMESPACE, ROLES
from tests.support import ROOT, real_data, require, require_java

A, B, C, D, *_ = CLASSES
P, Q, R, S = ROLES
ONLY, BELOW = "ObjectAllValuesFrom", "SubObjectPropertyOf"


def chain(*roles):
    return BELOW, ("ObjectPropertyChain", *roles[:-1]), roles[-1]


def inverse(role):
    return "ObjectInverseOf", role


@pytest.mark.parametrize("name", ["o.ofn", "renamed.ofn"])
def test_the_gate_refuses_the_same_change_under_any_names(load, name):
    require_java()
    workspace = load(real_data(f"../cases/inverse-chain/{name}").read_bytes(), name)
    assert workspace.check_claim(workspace.queue.claim("X", "sub", "Y")).verdict.level is Level.CONFLICT


def test_a_chain_below_a_property_with_an_inverse_reaches_its_universals(hermit):
    rng = random.Random(0)
    for _ in range(20):
        top, opposite, low, step = (f"{NAMESPACE}{rng.random()}" for _ in range(4))
        roles = [("InverseObjectProperties", top, opposite), (BELOW, low, top), chain(low, step, low)]
        kinds = [(SUBCLASS, A, (SOME, low, (SOME, step, B))), (SUBCLASS, A, (ONLY, top, ("ObjectComplementOf", B)))]
        assert hermit.assume([*roles, *kinds]) and not hermit.is_satisfiable(A)


def test_a_property_below_an_inverse_does_not_become_that_inverse(hermit):
    roles = [("TransitiveObjectProperty", P), ("TransitiveObjectProperty", Q), (BELOW, P, inverse(Q))]
    kinds = [(SUBCLASS, A, (SOME, inverse(Q), B)), (SUBCLASS, A, (ONLY, P, C)), ("DisjointClasses", B, C)]
    assert hermit.assume([*roles, *kinds]) and hermit.is_satisfiable(A)


@pytest.mark.parametrize(
    "axiom",
    [
        ("ObjectPropertyDomain", R, C),
        ("ObjectPropertyRange", inverse(R), C),
        ("EquivalentClasses", C, (SOME, R, B)),
        (SUBCLASS, ("ObjectMinCardinality", 1, R, B), C),
        (SUBCLASS, B, (ONLY, inverse(R), C)),
        ("DisjointUnion", C, (SOME, R, B), D),
    ],
)
def test_each_kind_of_axiom_sees_the_links_of_a_chain(hermit, axiom):
    formulas = [(SUBCLASS, A, (SOME, P, (SOME, Q, B))), axiom]
    assert hermit.assume([*formulas, chain(P, Q, R)]) and hermit.is_below(A, C)
    assert hermit.assume([*formulas, chain(Q, P, R)]) and not hermit.is_below(A, C)


def test_a_denied_link_clashes_with_a_chain(hermit):
    x, y, z = INDIVIDUALS
    facts = [("ObjectPropertyAssertion", P, x, y), ("ObjectPropertyAssertion", Q, y, z), chain(P, Q, R)]
    assert hermit.assume([*facts, ("NegativeObjectPropertyAssertion", R, z, x)])
    assert not hermit.assume([*facts, ("NegativeObjectPropertyAssertion", R, x, z)])


@pytest.mark.parametrize(
    ("axioms", "message"),
    [
        ([chain(P, Q, R), chain(R, S, P), (SUBCLASS, A, (ONLY, R, B))], "not regular"),
        ([chain(P, Q, R), (BELOW, R, S), ("FunctionalObjectProperty", inverse(S))], "is used with “t”"),
        ([chain(P, P, P), (SUBCLASS, A, ("ObjectMaxCardinality", 1, P))], "is used with “partOf”"),
    ],
)
def test_what_owl_2_dl_forbids_gets_no_answer(hermit, axioms, message):
    with pytest.raises(HermitFailedError, match=message):
        hermit.assume(axioms)


def test_the_gate_agrees_with_konclude():
    """The benchmark, which fails if the gate is ever wrong, with fewer ontologies."""
    require_java(), require(shutil.which("Konclude"), "Konclude"), require(shutil.which("z3"), "Z3")
    command = [sys.executable, ROOT / "benchmarks/gate_agreement.py", "--first-seed", "20", "--ontologies", "25"]
    assert json.loads(subprocess.check_output(command))["agreed, change with a fault"] > 10
