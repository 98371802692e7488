"""Real networks: t5-small, a Marian model made on the spot, and the GRU."""

import json
import random
from itertools import permutations

import pytest
import sentencepiece
import transformers

from consumers.translation import models
from consumers.translation.languages import LanguagePair
from consumers.translation.pretrained import PretrainedModel
from consumers.translation.service import Translator
from kg.errors import InputError, OntograftError
from tests.consumers.bilingual import T5
from tests.support import set_setting

SIZES = {f"{side}_{key}": 2 for side in ("encoder", "decoder") for key in ("layers", "attention_heads", "ffn_dim")}


def test_t5_translates_with_the_terms_and_keeps_what_its_tokenizer_cannot_spell(names):
    set_setting(names, "translation", models={"*": T5})
    translator = Translator(names)
    text = "The bank gave {name} a credit line of 25,000 euros.\nRead <b>more</b> at https://example.org/a~b today."
    first, second = translator.translate(text, "en", "de").text.split("\n")
    assert all(words in first for words in ("Geldhaus", "{name}", "Darlehen", "Euro")) and "gave" not in first
    assert all(words in second for words in ("<b>", "</b>", "https://example.org/a~b", "heute"))
    with pytest.raises(InputError, match=r"does not translate English to Chinese. It translates en to de, en to fr"):
        translator.translate("Good morning.", "en", "zh")


def test_a_marian_model_is_told_the_target_language_in_its_own_code(tmp_path):
    words = iter(["good morning to you", "a fine day it is"] * 20)
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=words, model_prefix=tmp_path / "s", vocab_size=21, minloglevel=2
    )
    pieces = sentencepiece.SentencePieceProcessor(str(tmp_path / "s.model")).id_to_piece(list(range(21)))
    vocabulary = {piece: number for number, piece in enumerate([*pieces, "<pad>", ">>cmn_Hans<<", ">>cmn_Hant<<"])}
    (tmp_path / "v.json").write_text(json.dumps(vocabulary))
    files = map(str, (tmp_path / "s.model", tmp_path / "s.model", tmp_path / "v.json"))
    transformers.MarianTokenizer(*files, source_lang="eng", target_lang="zho").save_pretrained(tmp_path / "model")
    config = transformers.MarianConfig(
        vocab_size=24,
        d_model=8,
        pad_token_id=21,
        eos_token_id=2,
        forced_eos_token_id=2,
        decoder_start_token_id=21,
        **SIZES,
    )
    transformers.MarianMTModel(config).save_pretrained(tmp_path / "model")
    for target, code in (("zh", ">>cmn_Hans<< "), ("zh-tw", ">>cmn_Hant<< ")):
        model = PretrainedModel(str(tmp_path / "model"), LanguagePair("en", target))
        assert (model._prefix, [len(beams) for beams in model.translate(["good day", "a"])]) == (code, [4, 4])
    for pair, words in (
        (LanguagePair("en", "de"), "translates eng to zho"),
        (LanguagePair("fr", "zh"), "translates eng to zho"),
    ):
        with pytest.raises(InputError, match=words):
            PretrainedModel(str(tmp_path / "model"), pair)


def test_the_default_is_opus_mt_and_a_missing_model_says_what_to_do(names, tmp_path):
    assert models.chosen(names, LanguagePair("en", "pt-br")) == "Helsinki-NLP/opus-mt-en-pt"
    set_setting(names, "translation", models={"*": "any", "EN > pt": "near", "en>pt_BR": "exact"})
    assert [models.chosen(names, LanguagePair("en", tag)) for tag in ("pt-br", "pt-pt", "de")] == [
        "exact",
        "near",
        "any",
    ]
    with pytest.raises(OntograftError, match=r"cannot be loaded.*translation\.models"):
        Translator(names).translate("Good morning.", "en", "de", model=str(tmp_path))


def test_the_gru_learns_a_small_language_and_then_serves_its_pair(cli, names, tmp_path):
    words = dict(zip("red big old cat fish tree sun".split(), "红大老猫鱼树日", strict=True)) | {"%s": "%s"}
    pairs = [(" ".join(own), "".join(words[word] for word in own[::-1])) for own in permutations(words, 3)]
    random.Random(0).shuffle(pairs)
    (tmp_path / "a.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs[20:]))
    (tmp_path / "few.tsv").write_text("red\t红\n")
    (tmp_path / "in.txt").write_text("".join(f"{source}\n" for source, _ in pairs[:20]) + "red river 鲸")

    def run(*given):
        return cli("translate", *given, "--from", "en", "--to", "zh", "-w", names.path)

    assert "at least 100" in run("train", "few.tsv").stderr
    trained = json.loads(run("train", "a.tsv", "--epochs", "12", "--json").stdout)
    assert (trained["pairs"] + trained["held_out"], trained["chrf"] > 60) == (len(pairs) - 20, True)
    *lines, last = run("in.txt").stdout.splitlines()
    assert sum(line == target for line, (_, target) in zip(lines, pairs, strict=False)) >= 14
    assert "河流" in last and "鲸" in last
    wrong = cli("translate", "in.txt", "--from", "en", "--to", "de", "--model", trained["model"], "-w", names.path)
    assert (wrong.exit_code, "translates English to Chinese" in wrong.stderr) == (2, True)


def test_a_multilingual_model_is_told_both_languages(tmp_path):
    codes = ["eng_Latn", "zho_Hans", "zho_Hant", "deu_Latn"]
    tokenizer = transformers.NllbTokenizer(extra_special_tokens=codes)
    tokenizer.save_pretrained(tmp_path)
    config = transformers.M2M100Config(vocab_size=len(tokenizer), d_model=8, **SIZES)
    transformers.M2M100ForConditionalGeneration(config).save_pretrained(tmp_path)
    model = PretrainedModel(str(tmp_path), LanguagePair("de", "zh-tw"))
    forced = tokenizer.convert_ids_to_tokens(model._options["forced_bos_token_id"])
    assert (model._tokenizer.src_lang, forced, len(model.translate(["gut"])[0])) == ("deu_Latn", "zho_Hant", 4)
    with pytest.raises(InputError, match="does not know French"):
        PretrainedModel(str(tmp_path), LanguagePair("de", "fr"))
