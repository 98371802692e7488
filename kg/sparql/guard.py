"""Keeps requests off the network, but for the hosts that the settings allow. Oxigraph has no switch for that."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from pyoxigraph import Store

from kg.errors import InputError, LimitError
from kg.sparql.lexer import SparqlToken, blanked, declarations, prologue, resolve, tokens
from kg.sparql.messages import WorkerContext

MAX_NESTING = 200
_CALLS = re.compile("(ser)v(ice)|(l)o(ad)", re.IGNORECASE)
# SPARQL allows escapes anywhere, and whether Oxigraph reads them in a keyword depends on its build.
_ESCAPED_LETTER = re.compile(r"\\\\|\\(?:u00|U000000)(4[1-9A-F]|5[0-9A]|6[1-9A-F]|7[0-9A])", re.IGNORECASE)
_ADDRESS = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?(?:[/?#].*)?", re.IGNORECASE)
_HARMLESS = {"SERVICE": "GRAPH", "LOAD": "CLEAR SILENT GRAPH"}
_WHERE_ALLOWED = "`remote_hosts` in the settings names the hosts that may be called."


def guarded(text: str, context: WorkerContext, *, is_update: bool = False) -> str:
    """The text to run, which holds no LOAD. The real parser checks it last, so no spelling gets past it."""
    _refuse_nesting(text)
    if not is_update and not _CALLS.search(_unescaped(text)):
        return text
    calls = list(_calls(text, context, {"SERVICE"}))
    _refuse_other_calls(_with(text, calls, _HARMLESS), context, Store.update if is_update else Store.query)
    return _with(text, calls, {"SERVICE": "SERVICE"})


def check_update(text: str, context: WorkerContext) -> None:
    """Parses all of it before any step runs, so that an error names its place in the user's own text."""
    _refuse_nesting(text)
    text = _with(text, list(_calls(text, context, _HARMLESS)), _HARMLESS)
    # Oxigraph takes declarations only before the first operation.
    found = list(tokens(text))
    second = next((at for at, token in enumerate(found) if (token.text, token.depth) == (";", 0)), len(found))
    if later := list(declarations(found[second:])):
        for first, *_, last in later:
            text = blanked(text, first, last)
        text = f"{prologue(found)} {text}"
    _refuse_other_calls(text, context, Store.update)


def require_allowed(keyword: str, iri: str, context: WorkerContext) -> None:
    if not _is_allowed(iri, context.remote_hosts):
        raise InputError(f"{keyword} is not allowed to call {iri[:200]}. {_WHERE_ALLOWED}")


class _Call(NamedTuple):
    keyword: SparqlToken
    is_silent: bool
    iri: str
    end: int


def _refuse_nesting(text: str) -> None:
    if sum(map(text.count, "{([")) > MAX_NESTING and any(token.depth > MAX_NESTING for token in tokens(text)):
        raise LimitError(f"The request is nested more deeply than the limit of {MAX_NESTING} brackets.")


def _calls(text: str, context: WorkerContext, keywords: Container[str]) -> Iterator[_Call]:
    """Those that are plainly spelt. Raises unless their hosts are allowed."""
    found = list(tokens(text))
    for place, keyword in enumerate(found[:-1]):
        if keyword.word in keywords:
            is_silent = found[place + 1].word == "SILENT"
            target = found[place + 1 : place + 2 + is_silent][-1]
            iri = resolve(target, prologue(found[:place]), context) or target.text
            require_allowed(keyword.word, iri, context)
            end, rest = target.end, found[place + 2 + is_silent : place + 5 + is_silent]
            if keyword.word == "LOAD" and [token.word for token in rest[:-1]] == ["INTO", "GRAPH"] and rest[-1].is_iri:
                end = rest[-1].end
            yield _Call(keyword, is_silent, iri, end)


def _with(text: str, calls: Sequence[_Call], keywords: Mapping[str, str]) -> str:
    """Each call gets the very IRI that was checked."""
    for keyword, is_silent, iri, end in reversed(calls):
        silent = " SILENT" * (is_silent and keywords[keyword.word] == keyword.word)
        text = f"{text[: keyword.start]}{keywords[keyword.word]}{silent} <{iri}> {text[end:]}"
    return text


def _is_allowed(iri: str, hosts: list[str]) -> bool:
    """A host without a port stands for the usual ports."""
    if not (address := _ADDRESS.fullmatch(iri.lower())):
        return False
    scheme, host, port = address.groups()
    usual = ":443" if scheme == "https" else ":80"
    return host + (port or usual) in hosts or (port in (None, usual) and host in hosts)


def _refuse_other_calls(text: str, context: WorkerContext, run: Callable[..., object]) -> None:
    """With the words masked everywhere, only a text that uses one as a keyword breaks."""

    def error_in(text: str) -> SyntaxError | None:
        prefixes = {_masked(prefix): iri for prefix, iri in context.prefixes.items()}
        try:
            with suppress(RuntimeError):  # it was parsed
                run(Store(), _masked(text), base_iri=context.base, prefixes=prefixes)
        except SyntaxError as error:
            return error
        return None

    if error := error_in(text := _unescaped(text)):
        harmless = re.sub(
            r"(?<![a-z:?$/#])(service|load)(\s*silent)?",
            lambda call: _HARMLESS[call[1].upper()],
            text,
            flags=re.I | re.A,
        )
        raise error if error_in(harmless) else InputError(f"SERVICE and LOAD are not allowed. {_WHERE_ALLOWED}")


def _unescaped(text: str) -> str:
    return _ESCAPED_LETTER.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], text)


def _masked(text: str) -> str:
    """Of the same length, so that an error's position holds."""
    return _CALLS.sub(lambda word: "q".join(filter(None, word.groups())), text)
