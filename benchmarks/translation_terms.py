"""English to German on Dinu et al.'s IATE sentences: one model without the ontology's terms, and with them."""

import argparse
import re
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from sacrebleu import corpus_bleu, corpus_chrf
from term_ontology import NO_TERMS, workspace_with_terms

from consumers.translation.languages import LanguagePair
from consumers.translation.memory import TranslationMemory
from consumers.translation.pretrained import PretrainedModel
from consumers.translation.terminology import Terminology
from consumers.translation.translator import translate

PAIR = LanguagePair("en", "de")


def bare(model: PretrainedModel, lines: list[str]) -> list[str]:
    """Whole lines, in batches of the pipeline's size."""
    ordered = sorted(lines, key=len)
    outputs = [found[0] for start in range(0, len(lines), 16) for found in model.translate(ordered[start : start + 16])]
    return list(map(dict(zip(ordered, outputs, strict=True)).__getitem__, lines))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--model", default="google-t5/t5-small")
    given = options.parse_args()
    lines, references, table = (
        (given.data / f"text/dinu2019/iate.414.{kind}").read_text("utf-8").splitlines()
        for kind in ("en", "de", "terminology.tsv")
    )
    terms, wanted = defaultdict(dict), []
    for number, _, *cells in (row.rstrip().split("\t") for row in table):
        for term, target in zip(cells[::2], cells[1::2], strict=True):
            terms[term][target] = None
            wanted.append((int(number), term))
    model, text = PretrainedModel(given.model, PAIR), "\n".join(lines)
    model.translate(["Warm up."])
    with tempfile.TemporaryDirectory() as folder:
        workspaces = [
            workspace_with_terms(Path(folder, name), own, PAIR) for name, own in (("none", NO_TERMS), ("terms", terms))
        ]
        without, with_terms = (
            lambda own=own: translate(text, Terminology(own, PAIR), TranslationMemory([]), lambda: model).text.split(
                "\n"
            )
            for own in workspaces
        )
        for name, run in (
            ("the model alone", lambda: bare(model, lines)),
            ("no terms", without),
            ("terms", with_terms),
        ):
            start = time.monotonic()
            outputs, seconds = run(), time.monotonic() - start
            shares = [
                sum(
                    any(re.search(form.format(re.escape(t)), outputs[n], re.I) for t in terms[term])
                    for n, term in wanted
                )
                / len(wanted)
                for form in (r"\b{}\b", "{}")
            ]
            bleu, chrf = (score(outputs, [references]).score for score in (corpus_bleu, corpus_chrf))
            print(
                f"{name:<16} of {len(wanted)} terms {shares[1]:.1%} are there, {shares[0]:.1%} as whole words;"
                f" BLEU {bleu:.2f}, chrF {chrf:.2f}; {seconds:.0f} s"
            )


if __name__ == "__main__":
    main()
