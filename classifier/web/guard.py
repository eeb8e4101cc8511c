"""Who may ask: this machine or the holder of a token, and never another site's page."""

import base64
import ipaddress
import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from classifier.web.problems import problem

LARGEST_REQUEST = 10 * 2**20
"""Bytes: over a million words."""

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Guard:
    """ASGI middleware."""

    app: ASGIApp
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send_protected)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        # Another site can point a name of its own at this machine, and would then be its own origin.
        if not self.token and not is_loopback(name):
            return problem(403, "this server answers to localhost only; other names need KBCLASSIFY_TOKEN")
        # Browsers leave Origin out of plain GET requests. A link to the page itself does no harm.
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and scope["path"] != "/"
        if is_foreign or (origin is not None and origin.lower().partition("://")[2] != host):
            return problem(403, "pages of other sites may not use this server")
        if self.token and not secrets.compare_digest(_offered(headers), self.token.encode()):
            advice = "send the token as 'Authorization: Bearer TOKEN', or as the password of any user"
            return problem(401, advice, {"WWW-Authenticate": 'Basic realm="kbclassify", charset="UTF-8"'})
        if int(headers.get("content-length", 0)) > LARGEST_REQUEST:
            return problem(
                413, f"the request is over {LARGEST_REQUEST >> 20} MiB; send fewer or shorter texts"
            )
        return None


def _offered(headers: Headers) -> bytes:
    """Basic authentication is what a browser can prompt for, and what a URL can carry."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    try:
        if scheme.lower() == "basic":
            return base64.b64decode(value).partition(b":")[2]
    except ValueError:
        return b""
    return value.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
