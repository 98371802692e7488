"""`align` on OAEI Anatomy, beside simpler matchers. Only this file reads the reference."""

import zlib
from pathlib import Path
from statistics import fmean

import numpy as np
from lxml import etree
from workspaces import fresh, parser

from kg.formats.imports import resolve
from kg.formats.source import SourceFile
from learners.learning import propose_mappings
from learners.ml.logistic import LogisticModel
from learners.names import key_of
from learners.pipeline import Pipeline
from learners.proposals.mappings import other_ontology
from learners.synonyms import learner
from learners.synonyms.network import ABI


class Linear(ABI):
    """Logistic regression in ABI's place, with all else the same."""

    @classmethod
    def trained(cls, features: np.ndarray, same: np.ndarray, *_: object) -> "Linear":
        network, training = cls(features.shape[1]), slice(round(learner.TRAINING_SHARE * len(same)))
        network.regression = LogisticModel.fitted(features[training], same[training])
        return network

    def scores(self, features: np.ndarray) -> np.ndarray:
        return self.regression.probabilities(features)[..., 0]


def reference(path: Path) -> set[tuple[str, str]]:
    ends = [[next(iter(end.attrib.values())) for end in etree.parse(path).iter(f"{{*}}entity{n}")] for n in (1, 2)]
    return set(zip(*ends, strict=True))


def held_out(links: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Three weights of `align` were chosen on the other half of the mouse's concepts."""
    return {link for link in links if zlib.crc32(link[0].encode()) % 2 == 0}


def scores(found: set[tuple[str, str]], right: set[tuple[str, str]]) -> tuple[float, float, float]:
    hits = len(found & right)
    return hits / len(found), hits / len(right), 2 * hits / (len(found) + len(right))


def main() -> None:
    given = parser(__doc__).parse_args()
    folder = given.data / "ontologies/oaei-anatomy"
    human, right = (
        resolve(SourceFile.read(folder / "human.owl.gz"), {}, fetch=False),
        reference(folder / "reference.rdf"),
    )

    def show(name: str, runs: list[set[tuple[str, str]]]) -> None:
        means = (fmean(column) for column in zip(*(scores(found, right) for found in runs), strict=True))
        unseen = fmean(scores(held_out(found), held_out(right))[2] for found in runs)
        print(f"{name:<22}" + "".join(f"{mean:>11.3f}" for mean in (*means, unseen)), flush=True)

    print(f"{'':<22}{'precision':>11}{'recall':>11}{'F1':>11}{'held out':>11}")
    with fresh("mouse", given.data, given.keep) as workspace:
        ours, theirs = Pipeline.of(workspace).ontology, other_ontology(human, "en", ())[0]
        for name, scopes in (("equal labels", {"label"}), ("equal names", {"label", "exact", "related"})):
            bearers = {key_of(n.text): n.concept for n in theirs.names if n.scope in scopes}
            named = ((n.concept, bearers.get(key_of(n.text))) for n in ours.names if n.scope in scopes)
            show(name, [{(own, other) for own, other in named if other}])
    for name, network in (("ABI", ABI), ("logistic regression", Linear)):
        learner.ABI, runs = network, []
        for seed in range(given.seeds):
            with fresh("mouse", given.data, given.keep) as workspace:
                propose_mappings(workspace, human, seed=seed)
                claims = map(workspace.queue.claim_of, workspace.queue.order())
                runs.append({(claim.subject, claim.object) for claim in claims})
        show(name, runs)


if __name__ == "__main__":
    main()
