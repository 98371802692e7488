"""The names in the history that are an operating system's logins."""

import getpass

from kg.storage.database import Database


def local_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user often has no name
        return "curator"


class Logins:
    """Tells a login, which no export may name, from a chosen name."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def own(self) -> str:
        """This process's. It is noted, since another user's process may commit or export its decisions."""
        if not self._is_noted(name := local_user()):
            self._db.execute("INSERT OR IGNORE INTO logins VALUES (?)", name)
        return name

    def __contains__(self, name: str) -> bool:
        """An account's name was chosen, even if it is a login too."""
        is_login = name == local_user() or self._is_noted(name)
        return is_login and not self._db.value("SELECT 1 FROM accounts WHERE name = ?", name)

    def _is_noted(self, name: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM logins WHERE name = ?", name))
