"""The JSON API."""

from flask import Blueprint

from web.api import curation, lookups, service

blueprint = Blueprint("api", __name__)
for module in (lookups, curation, service):
    blueprint.register_blueprint(module.blueprint)
