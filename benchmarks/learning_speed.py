"""`learn` on HPO and the medical abstracts, beside bare spaCy and the bare encoder. Run it on an idle machine."""

import argparse
import json
import re
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from processes import COMMAND, run
from workspaces import ONTOLOGIES, documents_for

from kg import Workspace


def bare(texts: list[str], names: list[str]) -> dict[str, float]:
    """In the precision that `learn` uses, and without the time to load anything."""
    import spacy

    from learners.ml.devices import low_precision
    from learners.ml.encoder import default_encoder, load_transformer

    pipeline, model = spacy.load("en_core_web_sm", exclude=["ner"]), load_transformer(default_encoder("en"))
    start = time.perf_counter()
    sentences = [sentence.text for parse in pipeline.pipe(texts) for sentence in parse.sents]
    seconds = {"parsing": time.perf_counter() - start}
    for step, own in (("encoding names", names), ("encoding sentences", sentences)):
        start = time.perf_counter()
        with low_precision():
            model.encode(own, batch_size=128)
        seconds[step] = time.perf_counter() - start
    return seconds


def recombined(texts: list[str], count: int, seed: int) -> list[str]:
    """More documents of the same kind, each from the sentences of others."""
    rng, split = Random(seed), [re.split(r"(?<=\.) (?=[A-Z])", text) for text in texts]
    sentences = [sentence for own in split for sentence in own]
    return [" ".join(rng.sample(sentences, len(rng.choice(split)))) for _ in range(count)]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    data = options.parse_args().data
    texts = [document.text for document in documents_for("hpo", data)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def learn(workspace: str, own: list[str]) -> tuple[float, float]:
            if not (folder / workspace).exists():
                run(COMMAND, "import", data / "ontologies" / ONTOLOGIES["hpo"], "-w", folder / workspace)
            (folder / "texts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in own))
            seconds, gigabytes, output = run(COMMAND, "learn", folder / "texts.jsonl", "-w", folder / workspace)
            print(f"{seconds:.0f} s, {gigabytes:.2f} GB. {output.splitlines()[0]}", flush=True)
            return seconds, gigabytes

        first, memory = learn("once", texts)
        second, _ = learn("once", texts + recombined(texts, len(texts) // 100, 0))
        names = sorted({name.text for name in Workspace(folder / "once").concepts.all_names("en")})
        (folder / "bare.json").write_text(json.dumps([texts, names]))
        steps = json.loads(run(sys.executable, __file__, "--bare", folder / "bare.json")[2])
        print("Bare: " + ", ".join(f"{step} {seconds:.0f} s" for step, seconds in steps.items()))
        print(f"First run / bare: {first / sum(steps.values()):.2f} (at most 3), in {memory:.2f} GB (under 4)")
        print(f"Second run / first: {second / first:.3f} (at most 0.1)", flush=True)
        tenfold, tenfold_memory = learn("tenfold", texts + recombined(texts, 9 * len(texts), 1))
        print(f"Ten times the documents: {tenfold / first:.1f} times the time (at most 11), ", end="")
        print(f"{tenfold_memory / memory:.2f} times the memory (at most 2)")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--bare"]:
        print(json.dumps(bare(*json.loads(Path(sys.argv[2]).read_text()))))
    else:
        main()
