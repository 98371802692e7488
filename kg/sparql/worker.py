"""A process that answers requests. Oxigraph cannot cancel one, and crashes on some, so this process is expendable."""

import os
import pickle
import resource
import signal
import sys
from contextlib import suppress

from pyoxigraph import Store

from kg.errors import DiskFullError, InputError, LimitError, OntograftError, RemoteError
from kg.sparql.evaluation import answer, write
from kg.sparql.lexer import syntax_error_message
from kg.sparql.messages import Dump, Query, Request, Trial, Update, WorkerContext
from kg.storage.failures import explained


def _reply(request: Request, store: Store, context: WorkerContext) -> object:
    kind = "update" if isinstance(request, Update) else "query"
    try:
        if isinstance(request, Query):
            return answer(request, store, context)
        if isinstance(request, Dump):
            write(request, store, context)
            return None
        # These need the axioms' model, which would delay every start.
        if isinstance(request, Trial):
            from kg.sparql.trial import new_rows

            return new_rows(request, store, context)
        from kg.sparql.dry_run import difference

        return difference(request, store, context)
    except OntograftError as error:
        return error.with_traceback(None)
    except SyntaxError as error:
        return InputError(
            f"Not a valid SPARQL {kind}: {syntax_error_message(error.msg, getattr(request, 'text', ''), context)}"
        )
    except (RuntimeError, ValueError) as error:
        return InputError(f"The {kind} cannot be evaluated: {str(error)[:300]}")
    except OSError as error:
        if isinstance(known := explained(error), DiskFullError):
            return known
        return (RemoteError if context.remote_hosts else LimitError)(f"The {kind} failed: {str(error)[:300]}")


def main(memory_bytes: int) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # the pool stops it, once the server has finished its requests
        signal.signal(number, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))  # waking it then does not interrupt the server
    opened: dict[int, tuple[WorkerContext, Store]] = {}
    while True:
        view, context, request = pickle.load(sys.stdin.buffer)
        if context:
            opened[view] = context, Store.read_only(context.snapshot)
        context, store = opened[view]
        # The kernel ends the process when the timer rings, even inside Oxigraph and with the parent gone.
        signal.setitimer(signal.ITIMER_REAL, context.seconds)
        reply = _reply(request, store, context)
        signal.setitimer(signal.ITIMER_REAL, 0)
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        del reply, store


if __name__ == "__main__":
    with suppress(EOFError):  # the pool has closed the pipe
        try:
            main(int(sys.argv[1]))
        except MemoryError:
            signal.raise_signal(signal.SIGABRT)  # as Oxigraph does
