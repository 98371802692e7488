"""The pipeline: terms, the memory, patterns, and what must survive any model."""

import random
import re

import pytest

from consumers.translation.sentences import sentences_of
from consumers.translation.service import Translator
from kg.errors import InputError
from kg.storage.journal.translations import Unit
from tests.consumers.bilingual import Echo, translated
from tests.support import EX, accept, edit


def remember(workspace, *pairs, target="de"):
    workspace.translations.add("en", target, [Unit(*pair, "old.tmx") for pair in pairs])


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("We need a credit line.", "de", "We need a Darlehen."),
        ("See credit - line 'credit' line.", "de", "See credit - line 'credit' line."),
        ("Use /srv/river/a, river_loan and river.csv.", "de", "Use /srv/river/a, river_loan and river.csv."),
        ("We need loans.", "de-CH", "We need Darlehen."),
        ("a river", "zh-CN", "a 河流"),
        ("a river", "zh-TW", "a 河川"),
        ("She has a fever.", "French", "She has a fièvre."),
        ("Fever is back.", "fr", "Fièvre is back."),
        ("See https://example.org/river now.", "de", "See https://example.org/river now."),
    ],
)
def test_any_name_comes_out_as_the_preferred_label(names, text, target, expected):
    assert translated(names, text, target).text == expected


def test_a_verb_is_no_concept_though_it_is_spelt_like_one(names):
    assert translated(names, "They will sign the letter under the sign.").text == (
        "They will sign the letter under the Schild."
    )


def test_an_accepted_synonym_or_label_changes_the_next_answer(names):
    translator = Translator(names)
    remember(names, ("The river is here.", "Der Fluss ist hier."))
    assert translator.translate("The otter is here.", "en", "de").text == "Der Fischotter ist hier."
    accept(names, ("otter", "synonym", "lutra"))
    edit(names, "label", "beaver", "Biber", "de")
    assert translator.translate("The lutra is here.\nThe beaver is here.", "en", "de").text == (
        "Der Fischotter ist hier.\nDer Biber ist hier."
    )


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("The bank refused the loan.", "Bank"),
        ("The bank of the river is steep.", "Shore"),
        ("An otter lives here.\nThe bank is its home.", "Shore"),
        ("It is the mouth of the river.", "Mouth"),
        ("It is the mouth of a beaver.", "Lips"),
        ("The river is far. It rains. It pours. The bank refused the loan.", "Bank"),
    ],
)
def test_the_other_concepts_settle_an_ambiguous_name(names, text, sense):
    [found] = [c for one in translated(names, text).sentences for c in one.concepts if c.text in ("bank", "mouth")]
    assert (found.iri, found.used, found.rivals) == (EX + sense, True, [])


def test_a_name_that_nothing_settles_is_the_models_choice_and_is_reported(names):
    [found] = translated(names, "The bank is near.", model=Echo(lambda _: "Das Ufer ist nah.")).sentences[0].concepts
    assert (found.iri, found.target, found.rivals) == (EX + "Shore", "Ufer", [EX + "Bank"])


def test_a_concept_without_a_label_is_reported(names):
    done = translated(names, "A beaver swims in the river.")
    assert [(one.iri, one.label) for one in done.unlabelled] == [(EX + "Beaver", "beaver")]
    assert [(one.target, one.used) for one in done.sentences[0].concepts] == [(None, False), ("Fluss", True)]


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ("The rivers rise.", "Die Flüsse steigen."),
        ("It is a river trip.", "Es ist eine Flussfahrt."),
        ("The 1990s were good.", "Die 90er waren gut."),
        ("It is in public goods.", "Es steckt in öffentlichen Gütern."),
    ],
)
def test_what_the_model_has_right_is_left_alone(names, text, output):
    model = Echo(lambda _: output)
    [sentence] = translated(names, text, model=model).sentences
    assert (sentence.text, len(model.seen), all(one.used for one in sentence.concepts)) == (output, 1, True)


def test_each_sentence_says_its_stage_and_the_layout_stays(names):
    remember(names, ("Good day. Come in.", "Hereinspaziert."), ("Pay the loan in 3 days.", "Kredit in 3 Tagen zahlen."))
    done = translated(
        names, "Good  day. Come in.\r\n\n  - Pay the loan in 14 days. It rains!\nriver, loan\t42\nriver loan"
    )
    assert (
        done.text == "Hereinspaziert.\n\n  - Kredit in 14 Tagen zahlen. It rains!\nFluss, Darlehen\t42\nFluss Darlehen"
    )
    assert [(one.line, one.stage, one.origin) for one in done.sentences] == [
        (1, "memory", "old.tmx"),
        (3, "pattern", "old.tmx"),
        (3, "neural", None),
        (4, "terms", None),
        (4, "terms", None),
        (5, "neural", None),
    ]


@pytest.mark.parametrize(
    ("source", "target", "text", "expected"),
    [
        ("Move 1 to 2.", "Nach 2 kommt 1.", "Move 2 to 1.", "Nach 1 kommt 2."),
        ("It costs 1,500.25 here.", "Es kostet 1.500,25.", "It costs 2,000.5 here.", "Es kostet 2.000,5."),
        ("Open %s at 5.", "Um 5 %s öffnen.", "Open {name} at 15.", "Um 15 {name} öffnen."),
        ("Show the loan.", "Kredit zeigen.", "Show the river.", "Fluss zeigen."),
        ("Show the loan.", "Kredit zeigen.", "Show the credit line.", "Darlehen zeigen."),
        ("Move 5 to 5.", "Von 5 nach 5.", "Move 5 to 7.", None),
        ("Wait 2 days.", "Warte zwei Tage.", "Wait 3 days.", None),
        ("Wait 2 days.", "Warte 2 Tage, 2 Nächte.", "Wait 3 days.", None),
        ("Show the loan.", "Kredit zeigen.", "Show the beaver.", None),
        ("Show the loan.", "Kredit zeigen.", "Show the rivers.", None),
        ("Show the loan.", "Kredit zeigen.", "Show the 5.", None),
        ("Show the loan.", "Kredit zeigen.", "Show the big river.", None),
    ],
)
def test_a_pattern_is_used_only_where_its_slots_are_beyond_doubt(names, source, target, text, expected):
    remember(names, (source, target))
    [sentence] = translated(names, text).sentences
    assert (sentence.stage, sentence.text) == ("pattern", expected) if expected else sentence.stage == "neural"


def test_a_correction_beats_any_file_and_serves_the_other_direction(names):
    translator = Translator(names)
    translator.correct("Wait 2 days.", "Erst 2 Tage warten.", "en", "de", "ada")
    remember(names, ("Wait 2 days.", "Warte 2 Tage."))
    assert translator.translate("Wait 2 days. Wait 9 days.", "EN", "de_AT").text == (
        "Erst 2 Tage warten. Erst 9 Tage warten."
    )
    assert translator.translate("Warte 2 Tage.", "de", "en").text == "Wait 2 days."
    for wording in ("Anders.", "Erst 2 Tage warten."):
        translator.correct("Wait 2 days.", wording, "en", "de", "ada")
        assert translator.translate("Wait 2 days.", "en", "de").text == wording
    with pytest.raises(InputError, match="each need"):
        translator.correct("Wait.", " ", "en", "de", "ada")


def test_a_further_memory_counts_as_the_newest_import_and_changes_nothing_else(names, tmp_path):
    translator = Translator(names)
    remember(names, ("Wait.", "Bitte warten."), ("Go.", "Geh."))
    translator.correct("Halt.", "Wait.", "de", "en", "ada")
    translator.correct("Stop.", "Stopp.", "en", "de", "ada")
    (tmp_path / "more.csv").write_text("en,de\nGo.,Weg.\nGo.,Los.\nStop.,Aus.\n")
    texts = [
        translator.translate("Wait. Go. Stop.", "en", "de", memories=own).text for own in ([], [tmp_path / "more.csv"])
    ]
    assert texts == ["Bitte warten. Geh. Stopp.", "Bitte warten. Los. Stopp."]


LITERALS = ["https://example.org/a_(b)?c=1&d=%20", "%1$s", "%(count)d", "{0}", "{{ user }}", "${HOME}", "<b>", "</b>"]
LITERALS += ["ada@example.org", "`ls -l`", "HP:0001250", "X1", "%PRODUCTNAME", "3.14", "-7", "12:30", "µm", "&amp;"]


@pytest.mark.parametrize("seed", range(20))
def test_terms_numbers_and_placeholders_survive_a_model_that_loses_and_invents(names, seed):
    chance = random.Random(seed)

    def garble(text):
        words = [word for word in re.findall(r"[A-Za-z\d]+", text) for _ in range(chance.choice([0, 1, 1, 1, 2]))]
        return " ".join(words + ["X77"] * (chance.random() < 0.2))

    kept = chance.sample(LITERALS, chance.randint(1, 12))
    words = [*kept, "the river", "a loan", *chance.choices(["and", "with", "near"], k=chance.randint(3, 150))]
    chance.shuffle(words)
    output = translated(names, " ".join(words), model=Echo(garble)).text
    assert [one for one in [*kept, "Fluss", "Darlehen"] if one not in output] == []
    assert re.findall(r"X\d+", output) == ["X1"] * ("X1" in kept)


@pytest.mark.parametrize(
    ("number", "output", "is_kept"),
    [
        ("25,000", "25.000", True),
        ("25,000", "25 000", True),
        ("2.5", "2,5", True),
        ("2.5", "25", False),
        ("7", "17", False),
    ],
)
def test_a_number_may_change_its_separators_only(names, number, output, is_kept):
    done = translated(names, f"Take {number} now", model=Echo(lambda text: text.replace(number, output)))
    assert done.text == f"Take {output if is_kept else number} now"


def test_tags_stay_next_to_their_words(names):
    model = Echo()
    assert translated(names, "A <b>big</b><br> day", model=model).text == "A <b>big</b><br> day"
    assert model.seen == ["A X1 big X2 X3 day"]


def test_long_input_is_split_and_nothing_is_lost(names):
    model, text = Echo(), ", ".join(f"and word{'s' * (number % 5)} follow here" for number in range(2000))
    assert translated(names, text, model=model).text == text
    assert max(map(model.length, model.seen)) <= 100


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        (
            "en",
            ["Dr. Who saw E. coli, e.g. in the U.S. lab at 3.5 metres.", '"Why?" she asked.', "(It grew.)", "Stop!"],
        ),
        ("en", ["See https://example.org/A.B?C now.", "Done"]),
        ("de", ["Das ist z.B. Nr. 5 von Dr. Wer.", "Gut."]),
        ("zh", ["你好。", "“好吗？”", "好"]),
    ],
)
def test_sentences_end_where_they_do(language, sentences):
    assert sentences_of(("" if language == "zh" else " ").join(sentences), language) == sentences


@pytest.mark.parametrize(
    ("source", "target", "words"), [("en", "en-GB", "same language"), ("en", "../x", "no language")]
)
def test_languages_are_checked(names, source, target, words):
    with pytest.raises(InputError, match=words):
        Translator(names).translate("river", source, target)
