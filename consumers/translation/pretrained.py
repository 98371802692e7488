"""A sequence-to-sequence model from the Hugging Face hub or a folder, told the languages in the way that it expects."""

import re
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from consumers.translation.languages import LanguagePair, is_same_language, name_of, tag_of
from kg.errors import Hint, InputError, OntograftError
from kg.model.names import primary_language
from kg.progress import SILENT, Progress
from learners.ml.devices import device, low_precision
from learners.ml.hub import pretrained

_BEAMS = 4
_LANGUAGE_TOKEN = re.compile(r"(?:>>|__|<2)?([a-z]{2,3}(?:_[A-Z]\w{1,3})?)(?:<<|__|>)?")


class PretrainedModel:
    """A Hugging Face translation model, set up for one pair of languages."""

    def __init__(self, name: str, pair: LanguagePair, progress: Progress = SILENT) -> None:
        self._tokenizer, model = _load(name, progress)
        self._model = model.to(device()).eval()
        self._prefix, self._options = "", dict[str, Any]()
        self._set_languages(name, pair)
        if (unknown := self._tokenizer.unk_token_id) is not None:  # or a word would come out with a letter missing
            self._options["suppress_tokens"] = [unknown]

    def translate(self, texts: Sequence[str]) -> list[list[str]]:
        batch = self._tokenizer([self._prefix + text for text in texts], return_tensors="pt", padding=True)
        with torch.inference_mode(), low_precision():
            output = self._model.generate(
                **batch.to(device()),
                num_beams=_BEAMS,
                num_return_sequences=_BEAMS,
                do_sample=False,
                early_stopping=True,
                max_length=3 * batch["input_ids"].shape[1] + 10,
                **self._options,
            )
        found = [" ".join(text.split()) for text in self._tokenizer.batch_decode(output, skip_special_tokens=True)]
        return [found[start : start + _BEAMS] for start in range(0, len(found), _BEAMS)]

    def length(self, text: str) -> int:
        return len(self._tokenizer.tokenize(text))

    def can_spell(self, text: str) -> bool:
        return self._tokenizer.unk_token_id not in self._tokenizer.encode(text, add_special_tokens=False)

    def _set_languages(self, name: str, pair: LanguagePair) -> None:
        tokenizer, config = self._tokenizer, self._model.config
        tasks = [key for key in getattr(config, "task_specific_params", None) or {} if key.startswith("translation_")]
        if getattr(tokenizer, "source_lang", None):
            _check_direction(name, pair, LanguagePair(tokenizer.source_lang, tokenizer.target_lang or ""))
        if codes := getattr(tokenizer, "supported_language_codes", None):  # opus-mt with several targets
            self._prefix = _token_for(pair.target, codes, name) + " "
        elif hasattr(tokenizer, "src_lang"):  # NLLB, M2M-100 and mBART
            tokens = [token for token in tokenizer.get_added_vocab() if _LANGUAGE_TOKEN.fullmatch(token)]
            tokenizer.src_lang = _token_for(pair.source, tokens, name).strip("_")
            target = _token_for(pair.target, tokens, name)
            self._options["forced_bos_token_id"] = tokenizer.convert_tokens_to_ids(target)
        elif codes := [token for token in tokenizer.get_vocab() if re.fullmatch(r"<2[a-z]{2}\w*>", token)]:  # MADLAD
            self._prefix = _token_for(pair.target, codes, name) + " "
        elif tasks and "translation_{}_to_{}".format(*map(primary_language, pair)) not in tasks:
            known = ", ".join(task.removeprefix("translation_").replace("_", " ") for task in tasks)
            raise InputError(f"The model {name} does not translate {pair}. It translates {known}.")
        elif "t5" in config.model_type:
            self._prefix = f"translate {pair}: "


def _check_direction(name: str, wanted: LanguagePair, own: LanguagePair) -> None:
    """Only where the model names a language plainly: some name a family."""
    for asked, stated in zip(wanted, own, strict=True):
        if (tag := tag_of(stated)) and len(tag) == 2 and tag != primary_language(asked):
            raise InputError(f"The model {name} translates {own.source} to {own.target}, and not {wanted}.")


def _token_for(language: str, tokens: Sequence[str], name: str) -> str:
    codes = {token: match[1] for token in tokens if (match := _LANGUAGE_TOKEN.fullmatch(token))}
    tags = {token: tag for token, code in codes.items() if (tag := tag_of(code)) and is_same_language(tag, language)}
    if not tags:
        raise InputError(f"The model {name} does not know {name_of(language)}.")
    return min(tags, key=lambda token: (tags[token] != language, -len(token), token))


def _load(name: str, progress: Progress) -> tuple[Any, Any]:
    def load(is_local: bool) -> tuple[Any, Any]:
        model = AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=False, local_files_only=is_local)
        return AutoTokenizer.from_pretrained(name, trust_remote_code=False, local_files_only=is_local), model

    try:
        return pretrained(load, f"translation model {name}", "or use another model", progress)
    except OntograftError as error:
        error.hint = Hint.CHOOSE_TRANSLATION_MODEL
        raise
