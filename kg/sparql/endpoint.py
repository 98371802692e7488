"""SPARQL over a workspace's latest revision."""

from kg.model.vocabulary import OBO, STANDARD_PREFIXES
from kg.sparql.messages import GRAPH_TYPES, JSON_RESULTS, Answer, Request
from kg.sparql.pool import QueryPool
from kg.storage.folder import Folder


class Endpoint:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._pool = QueryPool()

    @property
    def prefixes(self) -> dict[str, str]:
        """Those that every query has declared."""
        return STANDARD_PREFIXES | {"obo": OBO} | self._folder.outline.prefixes

    def query(self, text: str, table_type: str = JSON_RESULTS, graph_type: str = GRAPH_TYPES[0]) -> Answer:
        self._folder.catch_up()
        limits = self._folder.settings.limits
        with self._folder.store.snapshot() as snapshot:
            request = Request(str(snapshot), text, self.prefixes, table_type, graph_type, int(limits.result_mb * 1e6))
            return self._pool.ask(request, limits)
