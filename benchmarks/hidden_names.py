"""How many synonyms `annotate` finds without being given them, by the other names alone."""

import argparse
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from workspaces import ontology_file

from kg.formats.closure import Closure
from kg.formats.source import SourceFile
from kg.lookup.annotation.recogniser import Recogniser
from kg.model.concept import EXACT, Name

HIDDEN_SHARE = 0.1


def live_names(file: Path) -> list[Name]:
    closure = Closure(SourceFile.read(file))
    facts = closure.facts(closure.profile())
    return [name for name in facts.names if name.concept not in facts.retired and name.language in ("", "en")]


def outcomes(names: list[Name], seed: int) -> list[tuple[str, Name, list[str]]]:
    """For each hidden synonym: right, wrong or missed, with the names that its whole text has matched."""
    synonyms = [name for name in names if name.scope == EXACT]
    hidden = Random(seed).sample(synonyms, int(HIDDEN_SHARE * len(synonyms)))
    recogniser, found = Recogniser(sorted(set(names) - set(hidden))), []
    for name in hidden:
        whole = [one for one in recogniser.annotate(name.text, str) if one.text == name.text]
        outcome = "right" if any(one.iri == name.concept for one in whole) else "wrong" if whole else "missed"
        found.append((outcome, name, [one.matched for one in whole]))
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1, help="the rules were chosen on 0")
    parser.add_argument("ontologies", nargs="*", default=["hpo", "anatomy", "cells", "economics"])
    options = parser.parse_args()
    for ontology in options.ontologies:
        with tempfile.TemporaryDirectory() as scratch:
            names = live_names(ontology_file(ontology, options.data, Path(scratch)))
        counts = Counter(outcome for outcome, _, _ in outcomes(names, options.seed))
        recall, precision = counts["right"] / counts.total(), counts["right"] / (counts["right"] + counts["wrong"])
        print(f"{ontology}: {counts.total():,} hidden, {recall:.1%} found, {precision:.1%} of the matches right")
