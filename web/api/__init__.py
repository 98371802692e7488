"""The JSON API."""

from flask import Blueprint

from web.api import consumers, curation, lookups, service

blueprint = Blueprint("api", __name__)
for module in (lookups, curation, consumers, service):
    blueprint.register_blueprint(module.blueprint)
