"""The headers that responses carry."""

from kg.sparql.messages import JSON_RESULTS
from web.server.site import Site

_FOR_DOCUMENTS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
# A browser runs nothing in these, and each header costs a client as much as a row does.
_PLAIN_DATA = (JSON_RESULTS, "text/csv", "text/tab-separated-values")


def standard(site: Site, status: int, media_type: str | None) -> dict[str, str]:
    """Every response has these, unless it sets its own."""
    return {
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
        **({} if media_type in _PLAIN_DATA else _FOR_DOCUMENTS),
        **({"Strict-Transport-Security": "max-age=31536000"} if site.is_https else {}),
        **({"Retry-After": "3"} if status == 503 else {}),
    }


def of_answer(version: str | None) -> dict[str, str]:
    """A client may keep an answer that has a version, and must ask whether it still holds."""
    cached = {"ETag": f'W/"{version}"', "Cache-Control": "private, no-cache"} if version else {}
    return {"Vary": "Accept, Origin", **cached}
