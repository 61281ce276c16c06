"""Checks the host, token, origin and size of every request before it reaches a route."""

from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipeline.web.limits import LARGEST_UPLOAD, largest_body

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_CHALLENGE = {"WWW-Authenticate": 'Basic realm="Sudoku Press", charset="UTF-8"'}


@dataclass(frozen=True)
class Access:
    token: str = ""
    names: Sequence[str] = ()  # The desk may be reached by these, besides localhost.

    def knows(self, host: str) -> bool:
        """A name that is not ours may have been pointed here by another site. An address cannot."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            if name in ("localhost", *map(str.lower, self.names)):
                return True
            return ip_address(name).is_loopback or bool(self.token)
        return False

    def admits(self, authorization: str) -> bool:
        """Accepts the token as a bearer token, or as the password of any user."""
        scheme, _, given = authorization.partition(" ")
        secret = given.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
        if scheme.lower() == "basic":
            with suppress(ValueError):
                secret = b64decode(given).partition(b":")[2]
        return not self.token or compare_digest(secret, self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if refusal := self._refusal(scope):
            return await refusal(scope, receive, send_with_headers)
        received, most = 0, largest_body(scope["path"])

        async def receive_within_limit() -> Message:
            """A body need not state its length."""
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > most:
                raise HTTPException(413, _too_large(most))
            return message

        with suppress(ClientDisconnect):
            await self._app(scope, receive_within_limit, send_with_headers)
        return None

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if scope["path"] == "/healthz":
            return None
        if not self._access.knows(headers.get("host", "")):
            return _refuse(400, "Unknown host. To allow its name, start with --allow-host.")
        if not self._access.admits(headers.get("authorization", "")):
            return _refuse(401, "Give the token, as the password of any user.", _CHALLENGE)
        if scope["method"] not in ("GET", "HEAD") and _is_cross_site(headers):
            return _refuse(403, "A page of another site may not write here.")
        length, most = headers.get("content-length", ""), largest_body(scope["path"])
        if length.isdecimal() and int(length[:20]) > most:
            return _refuse(413, _too_large(most))
        return None


def _too_large(most: int) -> str:
    if most > LARGEST_UPLOAD:
        return f"The files of one request may have {LARGEST_UPLOAD >> 20} MB."
    return f"This request may have {most:,} bytes."


def _is_cross_site(headers: Headers) -> bool:
    """Browsers send at least one of these two with a write, and other programs neither."""
    site, origin = headers.get("sec-fetch-site"), headers.get("origin")
    if site:
        return site not in ("same-origin", "none")
    return origin is not None and origin.partition("://")[2].lower() != headers["host"].lower()


def _refuse(status: int, cause: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": cause}, status, headers)
