"""The headers that responses carry."""

from web.state import Site

_STANDARD = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def standard(site: Site, status: int) -> dict[str, str]:
    """Every response has these, unless it sets its own."""
    secure = {"Strict-Transport-Security": "max-age=31536000"} if site.is_https else {}
    return _STANDARD | secure | ({"Retry-After": "3"} if status == 503 else {})


def of_answer(version: str | None) -> dict[str, str]:
    """A client may keep an answer that has a version, and must ask whether it still holds."""
    cached = {"ETag": f'W/"{version}"', "Cache-Control": "private, no-cache"} if version else {}
    return {"Vary": "Accept, Origin", **cached}
