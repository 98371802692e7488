"""The JSON API."""

from flask import Blueprint

from web.api import consumers, curation, documents, lookups, service

blueprint = Blueprint("api", __name__)
for module in (lookups, curation, documents, consumers, service):
    blueprint.register_blueprint(module.blueprint)
