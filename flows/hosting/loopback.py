"""Servers that only this machine reaches, and that no foreign web page can drive.

    listener = listen(port)
    uvicorn.Server(uvicorn.Config(guarded(app))).run([listener])

A server that is not an ASGI app asks `is_foreign` of each request.
"""

import os
import socket
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any
from urllib.parse import urlsplit

from ...config.errors import UnrenderError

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


def is_closed(url: str) -> bool:
    """Whether the URL is of this machine, and nothing listens there."""
    parts = urlsplit(url)
    if parts.hostname not in NAMES or not parts.port:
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


def guarded(app: App) -> App:
    """Foreign requests and WebSockets get a 403, and no foreign page may frame an answer."""

    async def guard(scope: Message, receive: Receive, send: Send) -> None:
        async def unframed(message: Message) -> None:
            if message["type"] == "http.response.start":
                framing = (b"x-frame-options", b"SAMEORIGIN")
                message["headers"] = [*message.get("headers", ()), framing]
            await send(message)

        headers = {name: value.decode("latin-1") for name, value in scope.get("headers", ())}
        if scope["type"] == "lifespan" or not is_foreign(*map(headers.get, (b"host", b"origin"))):
            await app(scope, receive, unframed)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403})
            await send({"type": "http.response.body", "body": b"Foreign Host or Origin\n"})

    return guard
