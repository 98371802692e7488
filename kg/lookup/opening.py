"""A workspace's concepts, without the rest of the workspace."""

from pathlib import Path

from kg.lookup.concepts import Concepts
from kg.model.prefixes import Prefixes
from kg.storage.indexed import IndexedFolder, existing


def open_concepts(path: Path) -> Concepts:
    """For one question at the latest revision. `Workspace` also loads the reasoners and the store."""
    folder = IndexedFolder(existing(path))
    if not folder.is_index_level:
        from kg.storage.folder import Folder

        Folder(path).catch_up()
    return Concepts(folder.index, folder.profile, Prefixes(folder.outline.prefixes))
