"""Keeps queries off the network. Oxigraph has no switch for SERVICE."""

import re
from uuid import uuid4

from pyoxigraph import Store

from kg.errors import InputError

_SERVICE = re.compile("(ser)(vice)", re.IGNORECASE)
# SPARQL allows escapes anywhere, and whether Oxigraph reads them in a keyword depends on its build.
_ESCAPED_LETTER = re.compile(r"\\(?:u00|U000000)(4[1-9A-F]|5[0-9A]|6[1-9A-F]|7[0-9A])", re.IGNORECASE)


def refuse_service(query: str, prefixes: dict[str, str]) -> None:
    """Lets the real parser judge: with the word spoilt everywhere, only a query that uses it as a keyword breaks."""
    query = _ESCAPED_LETTER.sub(lambda match: chr(int(match[1], 16)), query)
    if not _SERVICE.search(query):
        return
    spoilt = rf"\1x{uuid4().hex}\2"
    prefixes = {_SERVICE.sub(spoilt, prefix): iri for prefix, iri in prefixes.items()}
    try:
        Store().query(_SERVICE.sub(spoilt, query), prefixes=prefixes)
    except SyntaxError as error:
        try:
            Store().query(re.sub(r"service(\s*silent)?", "GRAPH", query, flags=re.IGNORECASE), prefixes=prefixes)
        except SyntaxError:
            raise error from None
        raise InputError("SERVICE is not allowed: queries cannot reach other servers.") from None
