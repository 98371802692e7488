"""The stored documents."""

from flask import Blueprint
from pydantic import Field

from kg.operations.documents.catalogue import StoredDocument
from kg.operations.documents.service import Removed
from kg.storage.journal.accounts import Role
from web.access import needs
from web.api.curation import Limit
from web.api.endpoints import typed
from web.parameters import MOST_AT_ONCE, Count, RequestModel
from web.state import workspace

blueprint = Blueprint("documents", __name__, url_prefix="/api/v1")


class DocumentSearchRequest(RequestModel):
    """A filter on the stored documents, and the page that is wanted."""

    q: str = Field("", max_length=500, description="Text in the name, title or citation.")
    limit: Limit = 100
    offset: Count = 0


class DocumentRemovalRequest(RequestModel):
    """The names, citations or IDs of the documents that are to go."""

    names: list[str] = Field(min_length=1, max_length=MOST_AT_ONCE, description="Names, citations or IDs.")


@blueprint.get("/documents")
@needs(Role.READER)
@typed()
def documents(params: DocumentSearchRequest) -> list[StoredDocument]:
    """List the stored documents. The newest comes first."""
    return workspace().documents.find(params.q, params.limit, params.offset)


@blueprint.post("/documents/remove")
@needs(Role.CURATOR)
@typed(404, 409)
def remove_documents(params: DocumentRemovalRequest) -> Removed:
    """Remove documents with every trace. Proposals that rest on them alone go too, and accepted changes stay."""
    return workspace().documents.remove(params.names)
