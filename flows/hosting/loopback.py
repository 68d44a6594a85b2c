"""Servers that only this machine reaches, and that no foreign web page or other user can drive.

web_server(app).run([listen(port)])
"""

import os
import socket
from collections.abc import Awaitable, Callable, MutableMapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ...config.errors import UnrenderError
from .peer import can_tell_users, is_own

if TYPE_CHECKING:
    import uvicorn

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]

NAMES = ("127.0.0.1", "localhost", "[::1]")


def listen(port: int) -> socket.socket:
    """A port of 0 is any free one."""
    try:
        return socket.create_server((NAMES[0], port))
    except OSError as error:
        raise UnrenderError(f"cannot use port {port}: {os.strerror(error.errno or 0)}") from error


def address_of(listener: socket.socket) -> str:
    return f"http://{NAMES[0]}:{listener.getsockname()[1]}"


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in {name.strip("[]") for name in NAMES}


def is_closed(url: str) -> bool:
    """Whether the URL is of this machine, and nothing listens there."""
    parts = urlsplit(url)
    if not is_local(url) or not parts.port:
        return False
    try:
        socket.create_connection((parts.hostname, parts.port), timeout=1).close()
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)
    return False


def is_foreign(host: str | None, origin: str | None) -> bool:
    """By a request's Host and Origin headers.

    A page that has pointed its own name at 127.0.0.1 shows in Host, and any other in Origin, be
    it served from another local port. Host may have any port, so that `ssh -L` works.
    """
    host = (host or "").lower()
    name, _, port = host.rpartition(":")
    local = host in NAMES or (name in NAMES and port.isdecimal())
    return not local or origin not in (None, f"http://{host}")


def web_server(app: App, has_password: bool = False, **options: Any) -> "uvicorn.Server":
    """Where the system cannot tell users apart, the app must ask for a password or a token."""
    import uvicorn

    guarded = _guarded(app, by_user=can_tell_users() and not has_password)
    # Or a request could name its own sender, in X-Forwarded-For.
    return uvicorn.Server(uvicorn.Config(guarded, proxy_headers=False, **options))


def _objection(scope: Message, by_user: bool) -> str | None:
    headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
    if is_foreign(headers.get(b"host"), headers.get(b"origin")):
        return "Foreign Host or Origin"
    if by_user and not (scope["client"] and is_own(scope["client"], scope["server"])):
        return "This server answers only the user who started it"
    return None


def _guarded(app: App, by_user: bool) -> App:
    """Unwanted requests and WebSockets get a 403, and no foreign page may frame an answer."""

    async def guard(scope: Message, receive: Receive, send: Send) -> None:
        async def unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                framing = (b"x-frame-options", b"SAMEORIGIN")
                message["headers"] = [*message.get("headers", ()), framing]
            await send(message)

        if scope["type"] == "lifespan" or not (objection := _objection(scope, by_user)):
            await app(scope, receive, unframed)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403})
            await send({"type": "http.response.body", "body": f"{objection}\n".encode()})

    return guard
