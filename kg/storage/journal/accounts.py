"""Who may use the server. Passwords, API tokens and sessions are stored only as hashes."""

import hashlib
import re
import secrets
import time
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from kg.errors import InputError, LoginError, NotFoundError, ThrottledError
from kg.storage.database import Database
from kg.storage.journal.revisions import LARGEST_ID, now

if TYPE_CHECKING:
    from argon2 import PasswordHasher

PASSWORD_CHARACTERS = range(10, 1001)
SESSION_DAYS = 14
THROTTLE_MINUTES = 15
# Guessing from elsewhere must not lock a curator out, so a name alone has far more attempts.
_MOST_FAILURES = {"name = ?1 AND address = ?2": 5, "address = ?2": 25, "name = ?1": 100}
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._@-]{0,63}")
_MOST_PURPOSE_CHARACTERS = 100


class Role(StrEnum):
    """Each may do all that those before it may."""

    READER = "reader"
    CURATOR = "curator"
    ADMIN = "admin"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class Account(NamedTuple):
    """A user of the server, with a role."""

    name: str
    role: Role


class Token(NamedTuple):
    """An API token, without its secret."""

    id: int
    account: str
    purpose: str
    time: str


class Accounts:
    """Stores and verifies accounts, tokens and sessions."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def __len__(self) -> int:
        return int(self._db.value("SELECT count(*) FROM accounts"))

    def all(self) -> list[Account]:
        return [
            Account(name, Role(role)) for name, role in self._db.execute("SELECT name, role FROM accounts ORDER BY 1")
        ]

    def get(self, name: str) -> Account:
        for known, role in self._db.execute("SELECT name, role FROM accounts WHERE name = ?", name):
            return Account(known, Role(role))
        raise NotFoundError(f"There is no account “{name}”.")

    def add(self, name: str, password: str, role: Role | None = None) -> Account:
        """By default the first is an admin, and the others are curators."""
        if not _NAME.fullmatch(name):
            raise InputError("A name has up to 64 letters, digits and the signs . _ @ -, and starts with no sign.")
        hashed = _hashed(password)
        with self._db.transaction():
            role = role or (Role.CURATOR if len(self) else Role.ADMIN)
            if not self._db.column("INSERT OR IGNORE INTO accounts VALUES (?, ?, ?) RETURNING 1", name, role, hashed):
                raise InputError(f"There is an account “{self.get(name).name}” already.")
            self._require_an_admin()
        return Account(name, role)

    def set_role(self, name: str, role: Role) -> None:
        with self._db.transaction():
            self._db.execute("UPDATE accounts SET role = ? WHERE name = ?", role, self.get(name).name)
            self._require_an_admin()

    def set_password(self, name: str, password: str) -> None:
        """It ends the account's sessions, and leaves its API tokens."""
        name, hashed = self.get(name).name, _hashed(password)
        with self._db.transaction():
            self._db.execute("UPDATE accounts SET password = ? WHERE name = ?", hashed, name)
            self._db.execute("DELETE FROM tokens WHERE account = ? AND purpose IS NULL", name)
            self._db.execute("DELETE FROM failed_logins WHERE name = ?", name)

    def remove(self, name: str) -> None:
        """With its tokens and sessions. The history keeps its name."""
        with self._db.transaction():
            self._db.execute("DELETE FROM accounts WHERE name = ?", self.get(name).name)
            self._require_an_admin()

    def verify(self, name: str, password: str, address: str) -> Account:
        from argon2.exceptions import VerificationError

        name = name.strip()[:100]
        self._count_attempt(name, address)
        hashed = self._db.value("SELECT password FROM accounts WHERE name = ?", name)
        try:  # An unknown name takes as long as a known one.
            _hasher().verify(hashed or _nobodys_hash(), password[: PASSWORD_CHARACTERS.stop])
        except VerificationError:
            raise LoginError("The name or the password is wrong.") from None
        self._db.execute("DELETE FROM failed_logins WHERE name = ? AND address = ?", name, address)
        return self.get(name)

    def open_session(self, name: str) -> str:
        self._db.execute("DELETE FROM tokens WHERE purpose IS NULL AND time < ?", _oldest_session())
        return self._issue(name, None)[1]

    def close_session(self, secret: str) -> None:
        self._db.execute("DELETE FROM tokens WHERE digest = ? AND purpose IS NULL", _digest(secret))

    def of_session(self, secret: str) -> Account | None:
        return self._holder(secret, "purpose IS NULL AND time >= ?", _oldest_session())

    def add_token(self, name: str, purpose: str) -> tuple[int, str]:
        """Its ID, and the secret, which cannot be had again."""
        purpose = " ".join(purpose.split())
        if not purpose.isprintable() or not 0 < len(purpose) <= _MOST_PURPOSE_CHARACTERS:
            raise InputError(f"Say what the token is for, in up to {_MOST_PURPOSE_CHARACTERS} characters.")
        return self._issue(name, purpose)

    def tokens(self, name: str | None = None) -> list[Token]:
        query = (
            "SELECT id, account, purpose, time FROM tokens WHERE purpose IS NOT NULL AND (?1 IS NULL OR account = ?1)"
        )
        return [Token(*row) for row in self._db.execute(f"{query} ORDER BY id", name)]

    def revoke(self, token: int, owner: str | None = None) -> None:
        """With `owner`, only one of that account's."""
        statement = (
            "DELETE FROM tokens WHERE id = ?1 AND purpose IS NOT NULL AND (?2 IS NULL OR account = ?2) RETURNING 1"
        )
        if not self._db.column(statement, min(max(token, 0), LARGEST_ID), owner):
            raise NotFoundError(f"There is no token {token}.")

    def of_token(self, secret: str) -> Account | None:
        return self._holder(secret, "purpose IS NOT NULL")

    def signing_key(self) -> str:
        """Made at random for this workspace. It is no login by itself, as a cookie holds a session's own secret."""
        self._db.execute("INSERT OR IGNORE INTO secrets VALUES ('cookies', ?)", secrets.token_hex(32))
        return str(self._db.value("SELECT value FROM secrets WHERE name = 'cookies'"))

    def _issue(self, name: str, purpose: str | None) -> tuple[int, str]:
        secret = f"ontograft_{secrets.token_urlsafe(32)}"
        values = (_digest(secret), self.get(name).name, purpose, now())
        return self._db.value("INSERT INTO tokens VALUES (NULL, ?, ?, ?, ?) RETURNING id", *values), secret

    def _holder(self, secret: str, condition: str, *parameters: object) -> Account | None:
        query = f"SELECT name, role FROM tokens JOIN accounts ON name = account WHERE digest = ? AND {condition}"
        rows = self._db.execute(query, _digest(secret), *parameters).fetchall()
        return Account(rows[0][0], Role(rows[0][1])) if rows else None

    def _count_attempt(self, name: str, address: str) -> None:
        """It counts as failed until it succeeds, so attempts side by side gain nothing."""
        with self._db.transaction():
            self._db.execute("DELETE FROM failed_logins WHERE time < ?", time.time() - 60 * THROTTLE_MINUTES)
            counts = ", ".join(f"total({condition})" for condition in _MOST_FAILURES)
            failures = self._db.execute(f"SELECT {counts} FROM failed_logins", name, address).fetchone()
            if any(count >= most for count, most in zip(failures, _MOST_FAILURES.values(), strict=True)):
                raise ThrottledError(f"Too many wrong passwords. Try again in {THROTTLE_MINUTES} minutes.")
            self._db.execute("INSERT INTO failed_logins VALUES (?, ?, ?)", name, address, time.time())

    def _require_an_admin(self) -> None:
        if len(self) and not self._db.value("SELECT 1 FROM accounts WHERE role = ?", Role.ADMIN):
            raise InputError("One account must be an admin.")


@cache
def _hasher() -> "PasswordHasher":
    from argon2 import PasswordHasher  # only logins need it, and every command loads this module

    return PasswordHasher()


@cache
def _nobodys_hash() -> str:
    return _hasher().hash(secrets.token_hex(32))


def _hashed(password: str) -> str:
    if len(password) not in PASSWORD_CHARACTERS:
        raise InputError(f"A password has {PASSWORD_CHARACTERS[0]} to {PASSWORD_CHARACTERS[-1]:,} characters.")
    return _hasher().hash(password)


def _digest(secret: str) -> str:
    """A secret of 256 random bits needs no slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _oldest_session() -> str:
    return (datetime.now(UTC) - timedelta(days=SESSION_DAYS)).isoformat(timespec="seconds")
