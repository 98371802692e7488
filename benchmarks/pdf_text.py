"""The words and the reading order that the PDF reader gets from two-column papers, beside three libraries."""

import argparse
import re
import subprocess
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kg.documents.pdf.reader import read_pdf
from kg.errors import ContentError

OURS = "Ontograft"
PEERS = {
    "pdfminer.six": "import sys; from pdfminer.high_level import extract_text; print(extract_text(sys.argv[1]))",
    "pdftext": "import sys; from pdftext.extraction import plain_text_output as read; print(read(sys.argv[1]))",
}
RUN = 4  # words in a row


def text_of(reader: str, file: Path, python: Path, keep: Path) -> tuple[str, float]:
    """With its seconds. A peer's text has its line-end hyphens joined, as any user of it would do."""
    start = time.perf_counter()
    if reader == OURS:
        return read_pdf(file.read_bytes(), file.name).text, time.perf_counter() - start
    if not (kept := keep / f"{file.stem}.{reader}.txt").exists():
        command = [python, "-c", PEERS[reader], file] if reader in PEERS else ["pdftotext", file, "-"]
        text = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        kept.write_text(f"{time.perf_counter() - start}\n{text}")
    seconds, _, text = kept.read_text().partition("\n")
    return re.sub(r"(?<=[a-z])[-\x02\ufffe]\s*\n\s*(?=[a-z])|[\x02\ufffe]", "", text), float(seconds)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", text).lower())


def runs_of(words: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(words[start:] for start in range(RUN)), strict=False))


def prose_of(source: str) -> Iterator[str]:
    """The stretches of a TeX file's body that have no markup."""
    body = re.sub(r"(?<!\\)%.*", "", source).partition("\\begin{document}")[2]
    body = re.split(r"\\begin\{thebibliography|\\bibliography\b|\\end\{document", body)[0]
    return (part for part in re.split(r"\\\w+|[\\{}$&\[\]]|\n\s*\n", body) if len(part.split()) >= 12)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="PDFs, with the TeX source of the same name where there is one")
    parser.add_argument("--peers", type=Path, required=True, help="an environment with benchmarks/peers.txt")
    parser.add_argument("--keep", type=Path, required=True, help="a folder in which the peers' texts outlast the run")
    parser.add_argument("--words", type=Path, default=Path("/usr/share/dict/words"))
    parser.add_argument("--list", action="store_true", help="print Ontograft's faults")
    options = parser.parse_args()
    options.keep.mkdir(parents=True, exist_ok=True)
    dictionary, readers = set(words_of(options.words.read_text())), [OURS, "pdftotext", *PEERS]
    counts: dict[str, Counter[str]] = {reader: Counter() for reader in readers}
    for file in sorted(options.folder.glob("*.pdf")):
        try:
            texts = {reader: text_of(reader, file, options.peers / "bin/python", options.keep) for reader in readers}
        except ContentError as error:
            print(f"{file.name} is left out: {error}")
            continue
        words = {reader: words_of(text) for reader, (text, _) in texts.items()}
        agreed = Counter(word for own in words.values() for word in set(own))
        source = file.with_suffix(".tex").read_text(errors="replace") if file.with_suffix(".tex").exists() else ""
        found = {reader: runs_of(own) for reader, own in words.items()}
        # What no reader finds is not in the PDF, as when the source has changed since.
        wanted = set().union(*(runs_of(words_of(part)) for part in prose_of(source))) & set().union(*found.values())
        for reader, own in words.items():
            stray = [word for word in own if len(word) > 3 and word not in dictionary and agreed[word] < 3]
            counts[reader].update(files=1, words=len(own), stray=len(stray), wanted=len(wanted))
            counts[reader].update({"found": len(wanted & found[reader]), "seconds": texts[reader][1]})  # type: ignore[dict-item]
            if options.list and reader == OURS:
                print(file.name, f"{len(wanted - found[reader])} of {len(wanted)} runs lost;", *stray[:25])
    print(f"{counts[OURS]['files']} files\n| reader | stray words in 10,000 | runs of the source found | seconds |")
    for reader, count in counts.items():
        stray_rate, share = 10_000 * count["stray"] / count["words"], count["found"] / max(count["wanted"], 1)
        print(f"| {reader} | {stray_rate:.1f} | {share:.2%} | {count['seconds']:.0f} |")


if __name__ == "__main__":
    main()
