"""The core's advice names commands and options. On a page, it names what the page has."""

import re

_ON_A_PAGE = {
    r"with --text-column": "under “Tables”",
    r"with --label-column": "under “Tables”",
    r"or --replace to go ahead": "or tick “Replace its examples”",
    r"with --model or in": "in the setting",
    r"with --lang": "in the field “Language”",
    r"put it beside the source, name it in \S+ or give --fetch-imports": "upload it along with the ontology",
    r"Use another --workspace, or --replace to": "Tick “replace this one” to",
    r"`ontograft explain` says why": "Its page says why",
    r" `ontograft (proposals|history)` lists them\.": "",
}


def for_a_page(message: str) -> str:
    for advice, wording in _ON_A_PAGE.items():
        message = re.sub(advice, wording, message)
    return message
