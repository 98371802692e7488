"""The server's log: one JSON object a line on standard error, or plain words on a terminal.

A request's query string, headers and body never reach it, since they hold passwords, tokens and users' text.
"""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import Any

_LOGGER = logging.getLogger("ontograft")


def event(name: str, level: int = logging.INFO, /, **fields: object) -> None:
    _LOGGER.log(level, name, extra={"fields": fields})


class _Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields: dict[str, Any] = vars(record).get("fields", {})
        trace = self.formatException(record.exc_info) if record.exc_info else ""
        level, message = record.levelname.lower(), record.getMessage()
        if self._as_json:
            entry = {"time": time, "level": level, "logger": record.name, "process": record.process, "event": message}
            return json.dumps(entry | fields | ({"exception": trace} if trace else {}), default=str)
        words = [time, level, ascii(message)[1:-1], *(f"{key}={json.dumps(one)}" for key, one in fields.items())]
        return "\n".join(filter(None, [" ".join(words), trace]))


def start(level: str) -> None:
    """Libraries log only from warnings up: at lower levels some of them show headers."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=not sys.stderr.isatty()))
    number = logging.getLevelNamesMapping()[level.upper()]
    logging.basicConfig(handlers=[handler], level=max(number, logging.WARNING), force=True)
    logging.captureWarnings(True)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    _LOGGER.setLevel(number)
