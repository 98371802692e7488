"""Compare the gate with Konclude on seeded ontologies with inverses, chains, subproperties and `only`.

Each ontology is checked whole, and with changes that a curator could make. Then its names are shuffled, and the same is
asked again. Where the two differ, the theorem prover Z3 settles it. The exit status is 1 if the gate is ever wrong.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from lxml import etree

from kg import Workspace
from kg.curation.validation.gate import Gate
from kg.model.concept import IS_A
from kg.model.proposal import Claim, Level, Verdict
from kg.model.vocabulary import NOTHING
from kg.reasoning.dl.hermit import Hermit, functional
from kg.reasoning.formulas import SOME, SUBCLASS, Formula

NAMESPACE = "https://example.org/random/"
CLASSES = [f"{NAMESPACE}C{number}" for number in range(8)]
ROLES = [f"{NAMESPACE}r{number}" for number in range(4)]
OPPOSITES = [f"{role}i" for role in ROLES]  # some are declared as their inverses
ONLY, INVERSE = "ObjectAllValuesFrom", "ObjectInverseOf"
CHANGES = 3
WRONG, UNCHECKED = "gate wrong", "reported as unchecked"


class Taxonomy(NamedTuple):
    unsatisfiable: set[str]
    equivalent: set[tuple[str, ...]]


def ontology(rng: random.Random) -> list[Formula]:
    """A property only implies those before it, which keeps the chains regular."""
    declared = [rank for rank in range(len(ROLES)) if rng.random() < 0.5]

    def role(rank: int, backwards: bool) -> Any:
        if rank in declared and rng.random() < 0.5:
            return OPPOSITES[rank] if backwards else (INVERSE, OPPOSITES[rank]) if rng.random() < 0.2 else ROLES[rank]
        return (INVERSE, ROLES[rank]) if backwards else ROLES[rank]

    def any_role(least: int = 0, most: int = len(ROLES)) -> Any:
        return role(rng.randrange(least, most), rng.random() < 0.3)

    def role_axiom() -> Formula:
        rank, backwards = rng.randrange(len(ROLES) - 1), rng.random() < 0.3
        high, low = role(rank, backwards), [any_role(rank + 1) for _ in range(rng.choice([1, 1, 2]))]
        path = rng.choice([[role(rank, backwards), *low], [*low, role(rank, backwards)], [*low, any_role(rank + 1)]])
        options = [
            (4, ("SubObjectPropertyOf", low[0], high)),
            (5, ("SubObjectPropertyOf", ("ObjectPropertyChain", *path), high)),
            (1.5, ("TransitiveObjectProperty", any_role())),
            (0.4, ("SymmetricObjectProperty", any_role())),
        ]
        return rng.choices([axiom for _, axiom in options], [weight for weight, _ in options])[0]

    def class_axiom() -> Formula:
        one, other, third = rng.sample(CLASSES[2:], 3)
        side = rng.choice(CLASSES[:2])
        options = [
            (6, (SUBCLASS, one, (SOME, any_role(), rng.choice([other, other, side])))),
            (3, (SUBCLASS, one, (ONLY, any_role(0, 2), side))),
            (1.5, (SUBCLASS, one, side)),
            (0.7, (SUBCLASS, one, (ONLY, any_role(), ("ObjectUnionOf", other, side)))),
            (0.7, ("EquivalentClasses", one, ("ObjectIntersectionOf", other, (SOME, any_role(0, 2), third)))),
            (0.4, ("EquivalentClasses", one, ("ObjectIntersectionOf", other, (ONLY, any_role(0, 2), third)))),
            (0.6, (rng.choice(["ObjectPropertyDomain", "ObjectPropertyRange"]), any_role(), side)),
        ]
        return rng.choices([axiom for _, axiom in options], [weight for weight, _ in options])[0]

    return [
        ("DisjointClasses", *CLASSES[:2]),
        *(("InverseObjectProperties", ROLES[rank], OPPOSITES[rank]) for rank in declared),
        *(role_axiom() for _ in range(rng.randint(3, 7))),
        *(class_axiom() for _ in range(rng.randint(7, 11))),
    ]


def change(rng: random.Random) -> tuple[str, str, str]:
    subject, target = rng.sample(CLASSES[2:], 2)
    return subject, rng.choice([IS_A, *ROLES]), target


def renamed(part: Any, names: dict[str, str]) -> Any:
    return names.get(part, part) if isinstance(part, str) else tuple(renamed(one, names) for one in part)


def with_named_inverses(formulas: list[Formula]) -> list[Formula]:
    """It says the same. Konclude 0.7 finds false contradictions where a chain has `ObjectInverseOf` a named inverse."""
    opposite = dict(zip(ROLES + OPPOSITES, OPPOSITES + ROLES, strict=True))

    def named(part: Any) -> Any:
        return part if isinstance(part, str) else opposite[part[1]] if part[0] == INVERSE else tuple(map(named, part))

    return [*map(named, formulas), *(("InverseObjectProperties", role, opposite[role]) for role in ROLES)]


def write(file: Path, formulas: list[Formula], names: dict[str, str]) -> Path:
    declared = [("Declaration", ("Class" if iri in CLASSES else "ObjectProperty", iri)) for iri in names]
    lines = (functional(renamed(formula, names)) for formula in (*declared, *formulas))
    file.write_text("\n".join([f"Ontology(<{NAMESPACE}>", *lines, ")"]))
    return file


def by_konclude(command: str, file: Path) -> Taxonomy:
    answer = file.with_suffix(".owx")
    words = [command, "classification", "-w", "2", "-i", file, "-o", answer]
    subprocess.run(words, check=True, capture_output=True, timeout=20)
    groups = [
        sorted(one.get("IRI") or NOTHING for one in group) for group in etree.parse(answer).iter("{*}EquivalentClasses")
    ]
    empty = {iri for group in groups if NOTHING in group for iri in group} - {NOTHING}
    return Taxonomy(empty, {pair for group in groups if NOTHING not in group for pair in combinations(group, 2)})


def first_order(part: Any, x: str = "x") -> str:
    """A class expression about `x`, or a formula, in SMT-LIB."""

    def link(role: Any, one: str, other: str) -> str:
        return f"(|{role}| {one} {other})" if isinstance(role, str) else link(role[1], other, one)

    def every(variables: list[str], body: str) -> str:
        return f"(forall ({' '.join(f'({name} Thing)' for name in variables)}) {body})"

    y = x + "y"
    match part:
        case str():
            return "false" if part == NOTHING else f"(|{part}| {x})"
        case "ObjectSomeValuesFrom", role, filler:
            return f"(exists (({y} Thing)) (and {link(role, x, y)} {first_order(filler, y)}))"
        case "ObjectAllValuesFrom", role, filler:
            return every([y], f"(=> {link(role, x, y)} {first_order(filler, y)})")
        case "ObjectPropertyDomain" | "ObjectPropertyRange" as name, role, kind:
            return every([x, y], f"(=> {link(role, x, y)} {first_order(kind, x if 'Domain' in name else y)})")
        case "SubObjectPropertyOf", below, above:
            path = below[1:] if below[0] == "ObjectPropertyChain" else [below]
            stops = [f"x{number}" for number in range(len(path) + 1)]
            links = " ".join(link(role, *ends) for role, ends in zip(path, pairwise(stops), strict=True))
            return every(stops, f"(=> (and {links}) {link(above, stops[0], stops[-1])})")
        case "TransitiveObjectProperty", role:
            return first_order(("SubObjectPropertyOf", ("ObjectPropertyChain", role, role), role))
        case "SymmetricObjectProperty" | "InverseObjectProperties", *roles:
            return every([x, y], f"(= {link(roles[0], x, y)} {link(roles[-1], y, x)})")
    name, inner = part[0], " ".join(first_order(member, x) for member in part[1:])
    if name in ("ObjectIntersectionOf", "ObjectUnionOf"):
        return f"({'or' if 'Union' in name else 'and'} {inner})"
    return every([x], {SUBCLASS: "(=> {})", "EquivalentClasses": "(= {})"}.get(name, "(not (and {}))").format(inner))


def by_z3(formulas: list[Formula], doubted: Taxonomy) -> Taxonomy:
    """What Z3 leaves open in its time stays as `doubted` has it."""
    theory = [f"(declare-fun |{iri}| (Thing) Bool)" for iri in CLASSES]
    theory += [f"(declare-fun |{iri}| (Thing Thing) Bool)" for iri in ROLES + OPPOSITES]
    theory += [f"(assert {first_order(formula)})" for formula in formulas]

    def solved(domain: str, pair: tuple[str, ...]) -> str:
        script = [domain, *theory, f"(assert (not {first_order(('EquivalentClasses', *pair))}))", "(check-sat)"]
        return subprocess.run(["z3", "-in", "-T:5"], input="\n".join(script), capture_output=True, text=True).stdout

    def are_equivalent(*pair: str) -> bool:
        if solved("(declare-datatypes ((Thing 0)) (((a) (b) (c) (d))))", pair) == "sat\n":  # which is much quicker
            return False
        was_said = pair[0] in doubted.unsatisfiable if NOTHING in pair else pair in doubted.equivalent
        answer = solved("(declare-sort Thing 0)", pair).strip()
        return {"unsat": True, "sat": False, "timeout": was_said, "unknown": was_said}[answer]

    empty = {iri for iri in CLASSES if are_equivalent(iri, NOTHING)}
    return Taxonomy(empty, {pair for pair in combinations(sorted({*CLASSES} - empty), 2) if are_equivalent(*pair)})


def is_right(answer: set[str] | Verdict, before: Taxonomy, after: Taxonomy) -> bool:
    """`answer` is the unsatisfiable classes, or the verdict on the change that leads to `after`."""
    if isinstance(answer, set):
        return answer == before.unsatisfiable
    is_refused = answer.level is Level.CONFLICT
    # The gate also refuses a cycle, which is no matter of logic.
    return is_refused if after != before else not is_refused or any("cycle" in why for why in answer.reasons)


def outcomes(seed: int, konclude: str, folder: Path) -> Iterator[str]:
    """One for each question."""
    rng, plain = random.Random(seed), {iri: iri for iri in (*CLASSES, *ROLES, *OPPOSITES)}
    formulas, changes = ontology(rng), [change(rng) for _ in range(CHANGES)]
    added = [(SUBCLASS, one, other if link == IS_A else (SOME, link, other)) for one, link, other in changes]
    versions = [formulas, *([*formulas, formula] for formula in added)]
    peer = [by_konclude(konclude, write(folder / "peer.ofn", with_named_inverses(one), plain)) for one in versions]
    proven = cache(lambda place: by_z3(versions[place], peer[place]))
    shuffled = {iri: NAMESPACE + "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=8)) for iri in plain}
    for number, names in enumerate((plain, shuffled)):
        Workspace.import_file(write(folder / "own.ofn", formulas, names), folder / str(number))
        workspace = Workspace(folder / str(number))
        reports = [workspace.check(), *(workspace.check_claim(Claim.of_relation(*renamed(c, names))) for c in changes)]
        for place, report in enumerate(reports):
            answer = report.verdict if place else {iri for iri in CLASSES if names[iri] in report.unsatisfiable}
            if report.verdict.unchecked:
                yield UNCHECKED
            elif is_right(answer, peer[0], peer[place]):
                is_faulty = peer[place] != peer[0] if place else peer[0].unsatisfiable
                yield f"agreed, {'change' if place else 'ontology'} {'with a' if is_faulty else 'without'} fault"
            else:
                yield "Konclude wrong" if is_right(answer, proven(0), proven(place)) else WRONG


def main(seeds: range, konclude: str) -> Counter[str]:
    counts = Counter[str]()
    # One Java for all ontologies, as starting it takes longer than any of them.
    with Hermit(10) as hermit, patch.object(Gate, "hermit", lambda _: nullcontext(hermit)):
        for seed in seeds:
            hermit.restart_clock()
            with tempfile.TemporaryDirectory() as folder:
                try:
                    found = list(outcomes(seed, konclude, Path(folder)))
                except subprocess.SubprocessError:
                    found = ["ontologies on which Konclude crashed or hung"]
            counts.update(found)
            if odd := {place: outcome for place, outcome in enumerate(found) if not outcome.startswith("agreed")}:
                print(f"seed {seed}: {odd}", file=sys.stderr, flush=True)
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ontologies", type=int, default=3000)
    parser.add_argument("--first-seed", type=int, default=10_000, help="lower ones are for development")
    parser.add_argument("--konclude", default="Konclude", help="its command; Debian's package is konclude")
    arguments = parser.parse_args()
    counted = main(range(arguments.first_seed, arguments.first_seed + arguments.ontologies), arguments.konclude)
    print(json.dumps(counted, indent=1, sort_keys=True))
    sys.exit(counted[WRONG] > 0)
