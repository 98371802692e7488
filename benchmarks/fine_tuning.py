"""A hidden synonym's concept by cosine alone: the frozen encoder, the projection, and the whole encoder fine-tuned."""

import time
from collections import defaultdict
from random import Random

import numpy as np
import torch
from workspaces import fresh, parser

from learners.evaluation.sampling import HoldoutSampler
from learners.features.index import OntologyIndex
from learners.ml.devices import low_precision, seeded
from learners.ml.encoder import load_transformer
from learners.ontology import OntologyView
from learners.pipeline import Pipeline

BATCH = 64


def fine_tuned(name: str, ontology: OntologyView, seed: int) -> torch.nn.Module:
    """One pass over the synonyms. Each must pick another name of its concept from its batch."""
    rng, model = Random(seed), load_transformer(name).train()
    pairs = [
        (own.text, rng.choice([other for other in ontology.names_of[own.concept] if other != own]).text)
        for own in rng.sample(ontology.synonyms, len(ontology.synonyms))
    ]
    starts = range(0, len(pairs), BATCH)
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-4, len(starts), pct_start=0.1, cycle_momentum=False)
    with seeded(seed):
        for start in starts:
            with low_precision():
                sides = zip(*pairs[start : start + BATCH], strict=True)
                one, other = (model(model.preprocess(list(side)))["sentence_embedding"] for side in sides)
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(20 * (one @ other.T).float(), torch.arange(len(one))).backward()
            optimiser.step()
            schedule.step()
    return model.eval()


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--ontologies", nargs="+", default=["po", "hpo"])
    given = options.parse_args()
    for name in given.ontologies:
        runs = defaultdict(list)
        with fresh(name, given.data, given.keep) as workspace:
            pipeline = Pipeline.of(workspace)
            for seed in range(given.seeds):
                holdout = HoldoutSampler(pipeline.ontology, seed).leaves_synonyms_and_associations()
                rest, asked = holdout.remainder(pipeline.ontology), [synonym.text for synonym in holdout.synonyms]
                pipeline.encoder.encode([own.text for own in rest.names], "")
                start = time.process_time()
                index = OntologyIndex(rest, pipeline.encoder, seed)
                terms, middle = index.vocabulary.read(asked), time.process_time()
                model = fine_tuned(pipeline.encoder.name, rest, seed)
                with low_precision():
                    tuned = [model.encode(list(texts), batch_size=128) for texts in (asked, index.names.texts)]
                right = [index.graph.numbers[synonym.concept] for synonym in holdout.synonyms]
                for method, (one, other), seconds in (
                    ("frozen", (terms.vectors, index.names.vectors), 0),
                    ("projection", (index.synonym_projection.project(terms), index.name_embeddings), middle - start),
                    ("fine-tuned", tuned, time.process_time() - middle),
                ):
                    runs[method].append((np.mean(index.graph.owners[(one @ other.T).argmax(1)] == right), seconds))
        for method, own in runs.items():
            share, seconds = np.mean(own, 0)
            print(f"{name}, {method:<12}{share:>7.1%} at rank 1, {seconds:>5.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
