"""Parsing on a Dask cluster."""

from collections.abc import Iterator
from itertools import islice

from kg.errors import InputError, OntograftError
from learners.extraction.parsing import parse_texts

Unparsed = tuple[list[str], list[str], list[tuple[str, ...]]]  # digests, with their texts and emphasised phrases
Batch = tuple[list[str], list[str]]  # digests, with their parses or their annotations
_CONNECT_SECONDS = 10
_WAIT_SECONDS = 120  # with no worker at all
_BATCHES_AHEAD = 64
_KEPT = "What was parsed is kept for the next run."


def parse_on_cluster(batches: Iterator[Unparsed], model: str, address: str) -> Iterator[Batch]:
    """In the order in which they finish. Dask gives a dead worker's batches to another."""
    from distributed import Client, Future, wait

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}.") from error
    with client, client.as_current():
        running: dict[Future[list[str]], list[str]] = {}
        while True:
            for digests, texts, emphasised in islice(batches, _BATCHES_AHEAD - len(running)):
                running[client.submit(parse_texts, texts, model, emphasised, pure=False)] = digests
            if not running:
                return
            try:
                finished = wait(list(running), _WAIT_SECONDS, "FIRST_COMPLETED").done
            except TimeoutError as error:
                if client.nthreads():
                    continue
                raise OntograftError(f"The cluster has had no worker for {_WAIT_SECONDS} s. {_KEPT}") from error
            for future in finished:
                try:
                    parses = future.result()
                except Exception as error:  # whatever the worker raised
                    raise OntograftError(
                        f"A Dask worker failed: {error}. Each needs Ontograft and spaCy's {model}. {_KEPT}"
                    ) from error
                yield running.pop(future), parses
