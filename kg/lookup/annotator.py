"""The concepts that a text speaks of."""

from kg.lookup.concepts import Concepts
from kg.lookup.recogniser import Mention, Recogniser
from kg.storage.folder import Folder


class Annotator:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def annotate(self, concepts: Concepts, text: str, language: str, branch: str, *, longest: bool) -> list[Mention]:
        mentions = Recogniser(concepts.all_names(language or concepts.profile.language)).find(text)
        return list(mentions)
