"""Lets the pages of the origins in the settings call the API and the endpoint. They never get a cookie's rights."""

from flask import Response, request

from kg.errors import FileError
from web.access import FOR_PROGRAMS
from web.state import workspace

_FOR_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Accept, Authorization, Content-Type, If-None-Match",
    "Access-Control-Max-Age": "600",
}


def allow_origin(response: Response) -> Response:
    if not request.path.startswith(FOR_PROGRAMS):
        return response
    response.vary.add("Origin")
    if request.origin and _is_allowed(request.origin):
        response.headers["Access-Control-Allow-Origin"] = request.origin
        response.headers["Access-Control-Expose-Headers"] = "ETag, Retry-After"
        if request.method == "OPTIONS":
            response.headers.update(_FOR_PREFLIGHT)
    return response


def _is_allowed(origin: str) -> bool:
    try:
        return not {"*", origin}.isdisjoint(workspace().settings.network.cors_origins)
    except FileError:  # which the response reports
        return False
