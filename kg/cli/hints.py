"""The hints of errors and warnings, in terms of commands and options."""

from kg.errors import Hint

COMMAND_LINE = {
    Hint.TEXT_COLUMN: "Name it with --text-column.",
    Hint.LABEL_COLUMN: "Name it with --label-column.",
    Hint.ENCODING: "Name the right one with --encoding.",
    Hint.LANGUAGE: "Choose another with --lang.",
    Hint.IMPORT_ONTOLOGY: "Run `ontograft import FILE`.",
    Hint.SUPPLY_IMPORTS: "Put them beside the source, name them in its catalog, or give --fetch-imports.",
    Hint.REPLACE_ONTOLOGY: "Use another --workspace, or --replace to archive this one's proposals and changes.",
    Hint.FORCE_IMPORT: "If they are meant to go, give --force.",
    Hint.FORCE_OUTPUT: "Choose another name, or give --force to replace it.",
    Hint.LIST_PROPOSALS: "`ontograft proposals` lists them.",
    Hint.LIST_REVISIONS: "`ontograft history` lists them.",
    Hint.LIST_DOCUMENTS: "`ontograft documents` lists them.",
    Hint.REOPEN_PROPOSAL: "`ontograft reopen {proposal}` puts it back.",
    Hint.EXPLAIN: "`ontograft explain` says why.",
    Hint.DEFINE_SCHEME: "Give --rules or --examples, or `ontograft classify define`.",
    Hint.REPLACE_SCHEME: "Give another name, or --replace to go ahead.",
    Hint.CHOOSE_TRANSLATION_MODEL: (
        "Name one with --model or in translation.models, or make one with `ontograft translate train`."
    ),
    Hint.TRAIN_TRANSLATION_MODEL: "Train it again with `ontograft translate train`.",
    Hint.REBUILD: "`ontograft verify` with --rebuild mends it, or says what will.",
}
