"""LOAD. Oxigraph's own would fetch a JSON-LD file's contexts from any host."""

from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import PurePosixPath
from urllib.parse import quote, urlsplit

from pyoxigraph import Quad, RdfFormat, parse

from kg.errors import LimitError, RemoteError
from kg.sparql.guard import require_allowed
from kg.sparql.messages import GRAPH_TYPES, WorkerContext


def load(iri: str, context: WorkerContext) -> list[Quad]:
    """It follows no redirect."""
    require_allowed("LOAD", iri, context)
    url = urlsplit(iri)
    target = quote((url.path or "/") + f"?{url.query}" * bool(url.query), safe="%/?:@!$&'()*+,;=")
    try:
        with closing((HTTPSConnection if url.scheme == "https" else HTTPConnection)(url.netloc)) as connection:
            connection.request("GET", target, headers={"Accept": ", ".join(GRAPH_TYPES), "User-Agent": "ontograft"})
            response = connection.getresponse()
            data = response.read(context.result_bytes + 1)
    except (OSError, HTTPException) as error:
        raise RemoteError(f"{iri} could not be fetched: {error}.") from None
    if len(data) > context.result_bytes:
        raise LimitError(f"{iri} is larger than the limit of {context.result_bytes / 1e6:g} MB.")
    if response.status != 200 or response.length:
        raise RemoteError(
            f"{iri} answered with status {response.status}" + ", and broke off" * bool(response.length) + "."
        )
    # Plain file servers seldom know RDF's media types.
    syntax = RdfFormat.from_extension(PurePosixPath(url.path).suffix[1:])
    syntax = syntax or RdfFormat.from_media_type(response.headers.get_content_type()) or RdfFormat.TURTLE
    try:
        return list(parse(data, syntax, base_iri=iri, rename_blank_nodes=True))
    except SyntaxError as error:
        raise RemoteError(f"{iri} cannot be read as {syntax.name}: {error.msg[:300]}") from None
