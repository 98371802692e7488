"""A process that answers queries. Oxigraph cannot cancel one, and crashes on some, so this process is expendable."""

import io
import pickle
import resource
import signal
import sys
from contextlib import suppress
from typing import Any

from pyoxigraph import QueryResultsFormat, QueryTriples, RdfFormat, Store

from kg.errors import InputError, LimitError, OntograftError
from kg.sparql.guard import refuse_service
from kg.sparql.messages import Answer, Request


class _BoundedBuffer(io.BytesIO):
    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._limit:
            raise LimitError(f"The result is larger than the limit of {self._limit / 1e6:g} MB. Add a LIMIT.")
        return super().write(data)


def _answer(store: Store, request: Request) -> Answer:
    body = _BoundedBuffer(request.max_bytes)
    try:
        refuse_service(request.query, request.prefixes)
        result = store.query(request.query, prefixes=request.prefixes)
        if isinstance(result, QueryTriples):
            result.serialize(body, RdfFormat.from_media_type(request.graph_type))
            return Answer(request.graph_type, body.getvalue())
        result.serialize(body, QueryResultsFormat.from_media_type(request.table_type))
        return Answer(request.table_type, body.getvalue())
    except SyntaxError as error:
        raise InputError(f"Not a valid SPARQL query: {error.msg[:300]}") from None
    except (RuntimeError, ValueError) as error:
        raise InputError(f"The query cannot be evaluated: {error}") from None


def main(memory_bytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    stores: dict[str, Store] = {}
    while True:
        request, seconds = pickle.load(sys.stdin.buffer)
        # The kernel ends the process when the timer rings, even inside Oxigraph and with the parent gone.
        signal.setitimer(signal.ITIMER_REAL, seconds)
        if request.snapshot not in stores:
            stores = {request.snapshot: Store.read_only(request.snapshot)}
        reply: Answer | OntograftError
        try:
            reply = _answer(stores[request.snapshot], request)
        except OntograftError as error:
            reply = error.with_traceback(None)
        signal.setitimer(signal.ITIMER_REAL, 0)
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):  # the pool has closed the pipe
        main(int(sys.argv[1]))
