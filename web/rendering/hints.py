"""The hints of errors and warnings, in terms of the pages' fields and of the API's calls."""

from kg.errors import Hint

_FOR_THE_OPERATOR = {
    Hint.FORCE_OUTPUT: "Choose another name.",
    Hint.CHOOSE_TRANSLATION_MODEL: "Whoever runs the server can name one in the setting translation.models.",
    Hint.TRAIN_TRANSLATION_MODEL: "Whoever runs the server can train it again with `ontograft translate train`.",
    Hint.REBUILD: "Whoever runs the server can mend it with `ontograft verify --rebuild`.",
}
PAGES = {
    Hint.TEXT_COLUMN: "Name it under “Tables”.",
    Hint.LABEL_COLUMN: "Name it under “Tables”.",
    Hint.ENCODING: "Name the right one in the field “The encoding”.",
    Hint.LANGUAGE: "Choose another in the field “Language”.",
    Hint.IMPORT_ONTOLOGY: "Upload one on the overview.",
    Hint.SUPPLY_IMPORTS: "Upload them along with the ontology.",
    Hint.REPLACE_ONTOLOGY: "Tick “replace this one” to archive this one's proposals and changes.",
    Hint.FORCE_IMPORT: "Replace the last version only if they are meant to go. Your proposals and changes are kept.",
    Hint.LIST_PROPOSALS: "The page Review lists them.",
    Hint.LIST_REVISIONS: "The page History lists them.",
    Hint.LIST_DOCUMENTS: "The page Documents lists them.",
    Hint.REOPEN_PROPOSAL: "Undo the rejection to put it back.",
    Hint.EXPLAIN: "Its page says why.",
    Hint.DEFINE_SCHEME: "Upload rules or examples on the page Classify.",
    Hint.REPLACE_SCHEME: "To keep it, cancel and give another name.",
    **_FOR_THE_OPERATOR,
}
API = {
    Hint.TEXT_COLUMN: "Call it `text`.",
    Hint.LABEL_COLUMN: "Call it `class`.",
    Hint.ENCODING: "Send it as UTF-8.",
    Hint.LANGUAGE: "Send another language tag.",
    Hint.IMPORT_ONTOLOGY: "An admin can upload one on the overview.",
    Hint.SUPPLY_IMPORTS: "An admin can upload them along with the ontology.",
    Hint.REPLACE_ONTOLOGY: "An admin can replace the ontology on the overview.",
    Hint.FORCE_IMPORT: "An admin can import it all the same, on the overview.",
    Hint.LIST_PROPOSALS: "GET /api/v1/proposals lists them.",
    Hint.LIST_REVISIONS: "GET /api/v1/history lists them.",
    Hint.LIST_DOCUMENTS: "GET /api/v1/documents lists them.",
    Hint.REOPEN_PROPOSAL: "A curator can put it back on the page Review.",
    Hint.EXPLAIN: "The concept's page says why.",
    Hint.DEFINE_SCHEME: "Send `rules`, or define a scheme on the page Classify.",
    Hint.REPLACE_SCHEME: "Give another name.",
    **_FOR_THE_OPERATOR,
}
