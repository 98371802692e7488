"""Another store, spoken to by the SPARQL 1.1 Graph Store Protocol."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast
from urllib.parse import parse_qs, unquote, urlsplit

import requests
from pyoxigraph import RdfFormat, parse
from requests.auth import AuthBase, HTTPBasicAuth, HTTPDigestAuth
from urllib3.exceptions import HTTPError

from kg.errors import InputError, RemoteError

DEFAULT = "default"
_N_TRIPLES = "application/n-triples"
_SHOWN_BYTES = 300  # of another server's error


@dataclass(frozen=True)
class Credentials:
    """A user with a password, or a bearer token."""

    user: str = ""
    password: str = ""
    token: str = ""


class GraphStoreClient:
    """Puts graphs into another store and reads them back. Its messages never show the credentials."""

    def __init__(self, url: str, login: Credentials, seconds: float) -> None:
        try:
            parts = urlsplit(url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid:
            raise InputError("Give the store's Graph Store Protocol URL, such as http://127.0.0.1:7878/store.")
        if {"graph", DEFAULT} & parse_qs(parts.query, keep_blank_values=True).keys():
            raise InputError("Leave the graph out of the URL, and name it with --graph or --reasoned-graph.")
        if not all(char.isascii() and char.isprintable() for char in login.token):
            raise InputError("The token has a line break, or a sign that is not ASCII.")
        bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")
        self.name, self._url = bare._replace(query="").geturl(), bare.geturl()
        self._user = login.user or unquote(parts.username or ""), login.password or unquote(parts.password or "")
        self._token, self._seconds = login.token, seconds
        self._auth: AuthBase | None = None
        if self._token:
            self._auth = _Bearer(self._token)
        elif any(self._user):
            self._auth = HTTPBasicAuth(self._user[0].encode(), self._user[1].encode())

    def put(self, graph: str, file: Path) -> None:
        with file.open("rb") as body, self._ask("PUT", graph, data=body) as response:
            is_digest = response.headers.get("WWW-Authenticate", "").lower().startswith("digest")
            if response.status_code == 401 and is_digest and isinstance(self._auth, HTTPBasicAuth):
                self._auth = HTTPDigestAuth(*self._user)
                self.put(graph, file)
            elif response.status_code not in (200, 201, 204):
                raise RemoteError(self._response_problem(response))

    def count(self, graph: str) -> int:
        with self._ask("GET", graph) as response:
            if response.status_code != 200:
                raise RemoteError(self._response_problem(response))
            kind = response.headers.get("Content-Type", "")
            if not (form := RdfFormat.from_media_type(kind)):
                raise RemoteError(f"It answered with {kind[:100] or 'no media type'}, which is no RDF.")
            response.raw.decode_content = True
            try:
                return sum(1 for _ in parse(cast(IO[bytes], response.raw), form, base_iri=self.name, lenient=True))
            except (SyntaxError, OSError, HTTPError) as error:
                raise RemoteError(f"Its answer is cut off or not valid: {error}.") from error

    def _ask(self, method: str, graph: str, data: IO[bytes] | None = None) -> requests.Response:
        headers = {"Content-Type": _N_TRIPLES} if data else {"Accept": f"{_N_TRIPLES}, text/turtle;q=0.9"}
        try:
            return requests.request(
                method,
                self._url,
                params=DEFAULT if graph == DEFAULT else {"graph": graph},
                data=data,
                headers=headers,
                auth=self._auth,
                timeout=self._seconds,
                allow_redirects=False,  # a redirect may turn the PUT into a GET, whose 200 would look like success
                stream=True,
            )
        except (requests.RequestException, HTTPError) as error:
            raise RemoteError(self._connection_problem(error)) from error

    def _connection_problem(self, error: BaseException) -> str:
        while cause := error.__cause__ or error.__context__:  # the outer ones repeat the URL
            error = cause
        if isinstance(error, TimeoutError):
            return f"It gave no answer in {self._seconds:g} s, and may still be at work. --timeout gives it longer."
        return f"The connection failed: {getattr(error, 'strerror', None) or error}."

    def _response_problem(self, response: requests.Response) -> str:
        try:
            text = next(response.iter_content(_SHOWN_BYTES), b"").decode(errors="replace")
        except requests.RequestException:
            text = ""
        text = f"It moved to {response.headers['Location'].partition('?')[0]}" if response.is_redirect else text
        for secret in filter(None, (self._user[1], self._token)):
            text = text.replace(secret, "…")
        return f"It answered {response.status_code} {response.reason}. {' '.join(text.split())}".strip()


@dataclass(frozen=True)
class _Bearer(AuthBase):
    token: str

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self.token}"
        return request
