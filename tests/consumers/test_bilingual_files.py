"""Translation memories and glossaries, as users have them."""

import json

import polib
import pytest

from consumers.translation.bilingual import BilingualFile
from consumers.translation.glossary import propose_labels
from kg.errors import InputError
from tests.consumers.bilingual import translated
from tests.support import EX, edit, exported, import_again, real_data
from tests.zoo import ZOO, ZOO_OBO, delimited, workbook

PAIRS = [['"Hello, world," she said.', "„Hallo, Welt“, sagte sie."], ["Open %s; now", "Öffne %s; jetzt"]]
TMX = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd">
<tmx version="1.4"><header srclang="EN-US"/><body>
<tu><tuv xml:lang="de-DE"><seg>„Hallo, Welt“, sagte sie.</seg></tuv>
<tuv xml:lang="EN-US"><seg>"Hello, <bpt i="1">&lt;b&gt;</bpt>world<ept i="1">&lt;/b&gt;</ept>,"
   she said.</seg></tuv></tu>
<tu><tuv lang="en-US"><seg>Open <ph>%s</ph>; <hi>now</hi></seg></tuv>
<tuv lang="de-DE"><seg>Öffne <ph>%s</ph>; jetzt</seg></tuv></tu>
<tu><tuv xml:lang="en-US"><seg>Untranslated</seg></tuv></tu>
</body></tmx>"""
PO = r"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\nLanguage: de_DE\n"

msgctxt "greeting"
msgid "\"Hello, world,\" "
"she said."
msgstr "„Hallo, Welt“, sagte sie."

msgid "Open %s; now"
msgstr "Öffne %s; jetzt"

#, fuzzy
msgid "Unsure"
msgstr "Falsch"

msgid "Untranslated"
msgstr ""

#~ msgid "Old"
#~ msgstr "Alt"
"""
TBX = """<tbx xmlns="urn:iso:std:iso:30042:ed-2"><text><body><conceptEntry id="1">
<langSec xml:lang="en"><termSec><term>hound</term></termSec></langSec><langSec xml:lang="de">
<termSec><term>Töle</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termSec>
<termSec><term>Köter</term></termSec>
<termSec><term>Hund</term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termSec>
</langSec></conceptEntry></body></text></tbx>"""


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize(
    ("name", "content", "languages"),
    [
        ("a.tmx", TMX.encode("utf-16"), None),
        ("a.po", PO, None),
        ("a.mo", polib.pofile(PO).to_binary(), None),
        ("a.csv", delimited([["English", "Deutsch"], *PAIRS], ";").encode("cp1252"), None),
        (
            "a.csv",
            delimited([["Our memory"], [], ["no", "DE", "en_GB"], *(["1", b, a] for a, b in PAIRS)]),
            ("en", "de"),
        ),
        ("a.csv", delimited([["source", "target"], *PAIRS]), ("en", "de")),
        ("a.csv", delimited(PAIRS), ("en", "de")),
        ("a.csv", delimited([["Our memory"], *PAIRS], ";"), ("en", "de")),
        ("a.txt", "".join(f"{a}\t{b}\r\n" for a, b in PAIRS), ("en", "de")),
        ("a.xlsx", workbook([["Term (en)", "Term (de)"], *PAIRS]), None),
        ("a.xlsx", workbook(PAIRS), ("en", "de")),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_every_form_gives_the_same_sentences(tmp_path, name, content, languages):
    file = BilingualFile.read(saved(tmp_path, name, content))
    pair = file.pair(*languages or (None, None))
    assert (str(pair), sorted([*unit[:2]] for unit in file.units(pair))) == ("English to German", PAIRS)


@pytest.mark.parametrize(
    ("name", "content", "languages", "words"),
    [
        ("a.tmx", TMX[:400].encode("utf-16"), ("en", "de"), "cut off"),
        ("a.tmx", TMX.encode("utf-16"), ("en", "fr"), "no translation from English to French. It has: en-us, de-de"),
        ("a.po", PO, ("en", "fr"), "no translation from English to French"),
        ("a.po", "/etc/hostname", ("en", "de"), "no gettext catalogue"),
        ("a.mo", b"\xde\x12\x04\x95\0", ("en", "de"), "no gettext catalogue"),
        ("a.csv", delimited(PAIRS), (None, None), "--from and --to"),
        ("a.csv", "en,de,fr\na,b,c\n", ("en", None), "--from and --to"),
        ("a.csv", "one\ntwo\n", ("en", "de"), "two columns"),
        ("a.csv", "one,two,three\nfour,five\nsix,seven,eight\n", ("en", "de"), "two columns|cells"),
        ("a.pdf", "x", ("en", "de"), "must be TMX"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, name, content, languages, words):
    with pytest.raises(InputError, match=words):
        (file := BilingualFile.read(saved(tmp_path, name, content))).units(file.pair(*languages))


def test_the_memory_is_filled_listed_exported_and_emptied(cli, names, tmp_path):
    def run(*words):
        return cli("translate", *words, "-w", names.path)

    saved(tmp_path, "a.po", PO), saved(tmp_path, "in.txt", "Open {file}; now\n\nloan\n")
    assert [json.loads(run("remember", "a.po", "--json").stdout)["new"] for _ in range(2)] == [2, 0]
    assert run("in.txt", "--from", "en", "--to", "de").stdout == "Öffne {file}; jetzt\n\nDarlehen\n"
    assert "pattern, like “Open %s; now” (a.po)" in run("--from", "en", "--to", "de", "in.txt", "--explain").stdout
    assert run("memory", "--export", "all.tmx").stdout.split() == ["en", "to", "de-de", "2", "a.po"]
    assert "a.po" not in (tmp_path / "all.tmx").read_text("utf-8")
    assert (run("memory", "--forget", "b.po").exit_code, run("memory", "--forget", "a.po", "--json").stdout) == (
        2,
        "[]\n",
    )
    answer = json.loads(run("in.txt", "--from", "en", "--to", "de", "--memory", "all.tmx", "--json").stdout)
    assert [one["origin"] for one in answer["sentences"]] == ["all.tmx", None]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tbx", TBX),
        ("a.csv", "English (US);de;German definition\nhound;Köter;Ein Tier\nDog;Hund;\n"),
        ("a.csv", "id,German,English\n:Dog,Hund | Köter,anything\n"),
        ("a.csv", "id,sourceLang,targetLang,sourceString,targetString\n1,en,de,dog,Hund : Köter\n"),
    ],
    ids=["tbx", "rows", "ids", "tico"],
)
def test_a_glossary_becomes_proposals_of_a_label_and_synonyms(zoo, tmp_path, name, content):
    done = propose_labels(zoo, saved(tmp_path, name, content), None, None, "ada")
    assert [zoo.concepts.sentence(zoo.queue.get(number).claim) for number in done.proposals] == [
        "“dog” is also called “Hund” (label in de)",
        "“dog” is also called “Köter” (in de)",
    ]
    assert translated(zoo, "hound").unlabelled
    zoo.decisions.accept(done.proposals, "ada")
    assert translated(zoo, "hound").text == "Hund"
    assert 'rdfs:label "Hund"@de' in (text := exported(zoo, "zoo.ttl").decode()) and 'skos:altLabel "Köter"@de' in text
    assert vars(propose_labels(zoo, tmp_path / name, None, None, "ada")) == vars(done) | {"proposals": [], "known": 2}
    import_again(zoo, ZOO + ":Cat a owl:Class .")
    assert zoo.concepts.label(EX + "Dog", "de") == "Hund"


def test_a_glossary_reports_what_it_cannot_place_and_never_makes_a_second_label(load, tmp_path):
    zoo = load(ZOO + ':Factory a owl:Class ; rdfs:label "plant"@en .')
    file = saved(tmp_path, "a.csv", "en,de\nunicorn,Einhorn\nplant,Werk\nanimal,Vieh\npaw,Fuß\nclaw,Fuß\n")
    done = propose_labels(zoo, file, None, None, "ada")
    assert (done.unknown, done.ambiguous) == (["unicorn"], ["plant"])
    assert [zoo.queue.get(number).claim.scope for number in done.proposals] == ["exact", "label", "label"]
    edit(zoo, "label", "paw", "Pfote", "de")
    assert [one.outcome for one in zoo.decisions.accept(done.proposals, "ada")] == ["committed", "refused", "committed"]


def test_an_obo_file_cannot_take_a_glossary(load, tmp_path):
    with pytest.raises(InputError, match=r"cannot mark a name as “de”.*Turtle"):
        propose_labels(load(ZOO_OBO, "zoo.obo"), saved(tmp_path, "a.tbx", TBX), None, None, "ada")


def test_the_exported_tbx_is_a_glossary(names, tmp_path):
    names.export(tmp_path / "names.tbx")
    done = propose_labels(names, tmp_path / "names.tbx", None, "de", "ada")
    assert vars(done) == {"proposals": [], "known": 13, "unknown": [], "ambiguous": []}


def test_tico_is_read_whole():
    file = BilingualFile.read(real_data("text/tico19/all.en-zh.tmx"))
    assert len(file.units(file.pair(None, None))) == 3071
