"""Keeping a workspace, with its documents and password hashes, from other users of the machine and from git."""

from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

_PRIVATE = ("journal.*sqlite*", "derived", "sources", "translators", "sentences.json")
_OWN = (*_PRIVATE, "settings.toml", "evaluation.png", "write.lock", "decisions.lock", "documents.lock")


def make_private(workspace: Path) -> None:
    """A folder that holds the user's own files too stays as open as it is, but for the workspace's part."""
    for name in ("derived", "sources", "translators"):
        (workspace / name).mkdir(exist_ok=True)
    # Closing a database's file would drop this process's locks on it, so one that exists is not opened.
    with suppress(FileExistsError):
        (workspace / "journal.sqlite").touch(0o600, exist_ok=False)  # SQLite gives its side files the same mode
    entries, ignore = list(workspace.iterdir()), workspace / ".gitignore"
    is_alone = all(_is_among(entry, (*_OWN, ".gitignore", "lost+found")) for entry in entries)
    for path in [workspace] * is_alone + [entry for entry in entries if _is_among(entry, _PRIVATE)]:
        with suppress(PermissionError):  # a mounted volume may belong to someone else
            path.chmod(path.stat().st_mode & 0o700)
    listed = ignore.read_bytes().splitlines() if ignore.exists() else []
    wanted = [b"*"] if is_alone else [f"/{pattern}".encode() for pattern in _OWN]
    if b"*" not in listed and (missing := [line for line in wanted if line not in listed]):
        with ignore.open("ab") as stream:
            stream.write(b"\n" * bool(listed) + b"\n".join(missing) + b"\n")


def _is_among(entry: Path, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(entry.name, pattern) for pattern in patterns)
