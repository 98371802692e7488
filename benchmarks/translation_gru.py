"""English to Chinese with the GRU that `translate train` makes: alone, with terms, and with patterns too.

The parallel text is TICO-19 and every zh_CN gettext catalogue below --catalogues. The terms are TICO-19's two
glossaries, and the training part's own entries that are a noun phrase of up to three words. As a terminologist
would, it keeps a term only if the training part's translators use it.
"""

import argparse
import hashlib
import re
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import spacy
from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest
from term_ontology import NO_TERMS, workspace_with_terms

from consumers.translation.bilingual import BilingualFile
from consumers.translation.gru_model import GruModel
from consumers.translation.languages import LanguagePair
from consumers.translation.memory import TranslationMemory, tidy
from consumers.translation.terminology import Terminology
from consumers.translation.training import TrainingBudget, train
from consumers.translation.translator import Stage, translate
from kg.lookup.annotation.words import stems
from kg.model.names import normalise
from kg.storage.journal.translations import Unit

PAIR = LanguagePair("en", "zh")
_ACCELERATOR = re.compile(r"\s?[(（][~_&][A-Za-z0-9][)）]|~|(?<![A-Z%$])_(?=[A-Za-z])(?![a-z]*_)")


def segments(data: Path, catalogues: Path) -> list[Unit]:
    """One for each source, whatever its case and punctuation. Menu accelerators, which score for nothing, are gone."""
    files = [data / "text/tico19/all.en-zh.tmx", *sorted(catalogues.glob("**/zh_CN/LC_MESSAGES/*.mo"))]
    distinct: dict[str, Unit] = {}
    for unit in (unit for file in files for unit in BilingualFile.read(file).units(PAIR)):
        source, target = (tidy(_ACCELERATOR.sub("", text)) for text in unit[:2])
        if re.search("[\u4e00-\u9fff]", target) and re.search("[a-z]", source) and len(source) < 600:
            distinct.setdefault(normalise(source), Unit(source, target, unit.origin))
    return list(distinct.values())


def part_of(unit: Unit) -> str:
    """One in 40 is for testing, and as many for development."""
    return {0: "test", 1: "development"}.get(
        hashlib.sha256(normalise(unit.source).encode()).digest()[0] // 6, "training"
    )


def glossary(data: Path, training: list[Unit], held_out: list[Unit]) -> dict[str, list[str]]:
    terms: dict[str, list[str]] = {}
    for file in ("g_en_zh-CN.csv", "f_en-zh_CN.csv"):
        for unit in BilingualFile.read(data / "text/tico19" / file).units(PAIR):
            terms.setdefault(unit.source, [re.sub("（.*）", "", unit.target.split(" : ")[0])])
    short = [u for u in training if re.fullmatch(r"[A-Za-z]+( [A-Za-z]+){0,2}", u.source) and u.target.isalpha()]
    tagged = spacy.load("en_core_web_sm", exclude=["ner", "parser"]).pipe(f"the {u.source.lower()} is" for u in short)
    for unit, words in zip(short, tagged, strict=True):
        if all(word.pos_ in ("NOUN", "ADJ") for word in words[1:-1]) and words[-2].pos_ == "NOUN":
            terms.setdefault(unit.source.lower(), [unit.target])
    barred = {normalise(unit.source) for unit in held_out}
    uses: dict[str, list[str]] = defaultdict(list)
    for unit in training:
        words = stems(unit.source)
        for run in {words[at : at + size] for at in range(len(words)) for size in range(1, 6)}:
            uses[" ".join(run)].append(unit.target)

    def is_in_use(term: str, target: str) -> bool:
        found = [target in translation for translation in uses.get(" ".join(stems(term)), [])]
        return sum(found) >= max(2, 0.8 * len(found))

    return {term: own for term, own in terms.items() if normalise(term) not in barred and is_in_use(term, own[0])}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--data", type=Path, required=True)
    options.add_argument("--catalogues", type=Path, default=Path("/usr"))
    options.add_argument("--minutes", type=float, default=30)
    options.add_argument("--model", type=Path, help="a folder in which the model outlasts the run")
    options.add_argument("--part", choices=["test", "development"], default="test")
    given = options.parse_args()
    units = segments(given.data, given.catalogues)
    training, held_out = ([unit for unit in units if part_of(unit) == part] for part in ("training", given.part))
    terms = glossary(given.data, training, [unit for unit in units if part_of(unit) != "training"])
    print(f"{len(training):,} segments to train on, {len(held_out):,} held out, {len(terms):,} terms")
    with tempfile.TemporaryDirectory() as folder:
        with_terms = Terminology(workspace_with_terms(Path(folder, "terms"), terms, PAIR), PAIR)
        without = Terminology(workspace_with_terms(Path(folder, "none"), NO_TERMS, PAIR), PAIR)
        if given.model and given.model.exists():
            model = GruModel.load(given.model)
        else:
            start = time.monotonic()
            done = train([unit[:2] for unit in training], with_terms, TrainingBudget(given.minutes))
            print(f"Trained for {(time.monotonic() - start) / 60:.1f} minutes and {done.epochs} epochs")
            model = done.model
            if given.model:
                given.model.mkdir(parents=True)
                model.save(given.model)
        text, systems = "\n".join(unit.source for unit in held_out), []
        for name, terminology, memory in (
            ("GRU alone", without, []),
            ("with terms", with_terms, []),
            ("with patterns too", with_terms, training),
        ):
            result = translate(text, terminology, TranslationMemory(memory), lambda: model)
            systems.append((name, result.text.split("\n")))
            stages = Counter(sentence.stage for sentence in result.sentences)
            print(f"{name}: " + ", ".join(f"{stage} {stages[stage]}" for stage in Stage))
    metrics = {"BLEU": BLEU(tokenize="zh"), "chrF": CHRF()}
    scores = PairedTest(systems, metrics, [[unit.target for unit in held_out]], "bs", 1000)()[1]
    for number, (name, lines) in enumerate(systems):
        figures = [
            f"{key} {own[number].score:.1f} (p {own[number].p_value or 1:.3f})" for key, own in [*scores.items()][1:]
        ]
        tico = [(line, unit.target) for line, unit in zip(lines, held_out, strict=True) if unit.origin.endswith(".tmx")]
        outputs, references = zip(*tico, strict=True)
        figures += [
            f"TICO-19's {len(tico)} alone: BLEU {metrics['BLEU'].corpus_score(outputs, [references]).score:.1f}"
        ]
        print(f"{name:<18} " + ", ".join(figures))


if __name__ == "__main__":
    main()
