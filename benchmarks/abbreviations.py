"""F1 of the abbreviation finder on Ab3P's MEDLINE records, beside Schwartz and Hearst's algorithm."""

import argparse
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kg.lookup.annotation.abbreviations import find_abbreviations

Definitions = set[tuple[str, str]]  # short form and long form
Record = tuple[str, Definitions]


def read_records(data: Path) -> Iterator[Record]:
    content = re.sub(r"(?m)^ *//.*\n", "", (data / "text/ab3p/MED1250_labeled").read_text("latin-1"))
    for record in re.split(r"(?m)^\d+ *\n", content)[1:]:
        lines = record.split("\n")
        pairs = [line.strip().partition("|") for line in lines if line.startswith("  ") and "|" in line]
        text = "\n\n".join(line for line in lines if not line.startswith("  "))
        yield text, {(short.strip(), long.strip()) for short, _, long in pairs}


def ours(text: str) -> Definitions:
    return {(text[slice(*short)], text[slice(*long)]) for short, long in find_abbreviations(text)}


def schwartz_hearst(text: str) -> Definitions:
    found = set()
    for sentence in re.split(r"(?<=\.)\s+(?=[A-Z])|\n", text):
        for before, inside in re.findall(r"(.*?) \(([^()]+)\)", sentence):
            short, words = re.split("[;,] ", inside)[0].strip(), before.split()
            if len(short.split()) > 2 and words:
                short, words = words[-1], short.split()
            if 2 <= len(short) <= 10 and short[0].isalnum() and any(map(str.isalpha, short)):
                long = _shortest_match(short, " ".join(words[-min(len(short) + 5, 2 * len(short)) :]))
                if len(long) > len(short) and short not in long.split():
                    found.add((short, long))
    return found


def _shortest_match(short: str, window: str) -> str:
    first, *rest = (re.escape(letter) for letter in short if letter.isalnum())
    match = re.match(rf"(?:.* )?(\S*?(?<![^\W_]){'.*'.join([first, *rest])}.*)", window, re.IGNORECASE)
    return match[1] if match else ""


def figures(finder: Callable[[str], Definitions], records: Sequence[Record]) -> tuple[float, float, float]:
    """Precision, recall and F1. Both forms must match exactly."""
    answers = [(finder(text), gold) for text, gold in records]
    right = sum(len(found & gold) for found, gold in answers)
    proposed, wanted = (sum(map(len, side)) for side in zip(*answers, strict=True))
    return right / proposed, right / wanted, 2 * right / (proposed + wanted)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds text/")
    records = list(read_records(parser.parse_args().data))
    for part, chosen in {"development half": records[::2], "held-out half": records[1::2], "all": records}.items():
        print(f"{part}: {len(chosen):,} records, {sum(len(gold) for _, gold in chosen):,} pairs")
        for name, finder in {"Ontograft": ours, "Schwartz-Hearst": schwartz_hearst}.items():
            print("  {:<16} precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(name, *figures(finder, chosen)))
