"""Requests that waitress would refuse in plain text, before Flask sees them."""

import json
import string
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask

from web.errors import Failure, Problem


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        """curl sends `?q=犬` as it is typed."""
        line, end, rest = header_plus.partition(b"\r\n")
        if not line.isascii():
            header_plus = quote(line, safe=string.punctuation + string.whitespace).encode() + end + rest
        super().parse_header(header_plus)


class _JsonErrorTask(ErrorTask):
    request: Any

    def execute(self) -> None:
        error = self.request.error
        body = json.dumps(asdict(Failure(Problem(error.code, f"{error.reason}: {error.body}")))).encode()
        self.status, self.content_length = f"{error.code} {error.reason}", len(body)
        self.response_headers = [("Content-Type", "application/json"), ("X-Content-Type-Options", "nosniff")]
        self.set_close_on_finish()
        self.write(body)


def handle_malformed(server: Any) -> None:
    """It takes a URL that is not ASCII, and refuses the rest in the API's one shape."""
    handlers = {"parser_class": _Parser, "error_task_class": _JsonErrorTask}
    server.channel_class = type("Channel", (server.channel_class,), handlers)
