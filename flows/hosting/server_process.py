"""Prefect's server on loopback, for as long as it is wanted.

Prefect's own temporary server obeys any web page, and would outlive a killed build for good.
"""

import asyncio
import gc
import os
import sys
import threading
import time
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from filelock import Timeout

from .database import carry_over
from .loopback import App, Message, Receive, Send, address_of, listen, web_server
from .registry import DATABASE, Registry, Server

CHECK_SECONDS = 0.25
SAVE_SECONDS = 1.5  # Task runs are saved once a second.
TRIES = 4

_replaying: ContextVar[bool] = ContextVar("replaying", default=False)


class Lifetime:
    """Ends the process once it is told to stop, or has had no client or request for a while."""

    def __init__(self, registry: Registry, server: Server) -> None:
        self.registry, self.server, self.used = registry, server, time.monotonic()

    def noting_use(self, app: App) -> App:
        async def noted(scope: Message, receive: Receive, send: Send) -> None:
            self.used = time.monotonic()
            await app(scope, receive, send)

        return noted

    def run(self) -> None:
        # When told to stop, `unrender serve` still needs us while it cancels its runs.
        while (keep := self.server.keep) is not None or self.server.is_served():
            if self.server.is_leased():
                self.used = time.monotonic()
            elif keep is not None and time.monotonic() - self.used >= keep:
                with suppress(Timeout, OSError), self.registry.gate.acquire(timeout=0):
                    if not self.server.is_leased():
                        self.server.tell_to_stop()
            time.sleep(CHECK_SECONDS)
        time.sleep(max(self.used + SAVE_SECONDS - time.monotonic(), 0))
        os._exit(0)  # The database needs no goodbye.


def patient(app: App) -> App:
    """Replay a request that met a locked SQLite. Prefect's client would, but its UI does not."""

    async def replaying(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await app(scope, receive, send)
            return
        request = [await receive()]
        while request[-1].get("more_body"):
            request.append(await receive())
        for attempt in range(1, TRIES + 1):
            _replaying.set(attempt > 1)
            if await _answered(app, scope, [*request], receive, send, last=attempt == TRIES):
                return

    return replaying


async def _answered(
    app: App, scope: Message, request: list[Message], receive: Receive, send: Send, last: bool
) -> bool:
    busy = False

    async def replay() -> Message:
        return request.pop(0) if request else await receive()

    async def unless_busy(message: Message) -> None:
        nonlocal busy
        busy |= message.get("status") == 503 and not last
        if not busy:
            await send(message)

    try:
        await app(dict(scope), replay, unless_busy)
    except Exception:  # Starlette raises the error again after answering it.
        if not busy:
            raise
    return not busy


def _queue_for_the_lock(
    connection: object, cursor: object, statement: str, parameters: object, *_: Any
) -> tuple[str, object]:
    """A transaction that reads and then writes fails at once if another has written in between.
    On a replay it takes the lock first, for which SQLite does wait."""
    waits = _replaying.get() and statement == "BEGIN DEFERRED"
    return "BEGIN IMMEDIATE" if waits else statement, parameters


def _migrate() -> None:
    from prefect.server.database import provide_database_interface

    asyncio.run(provide_database_interface().create_db())


def main(home: str, folder: str, port: str, users_database: str) -> None:
    gc.disable()  # Starting makes millions of objects and next to no garbage.
    registry, server = Registry(Path(home)), Server(Path(folder))
    with server.life, listen(int(port)) as listener:
        server.address = address = address_of(listener)
        os.environ["PREFECT_API_URL"] = f"{address}/api"
        lifetime = Lifetime(registry, server)
        threading.Thread(target=lifetime.run, daemon=True).start()
        from prefect.server.api.server import create_app
        from sqlalchemy import Engine, event

        if not any(map(Server.is_served, registry.unguarded())):  # It may still save schedules.
            server.notice = carry_over(Path(users_database), DATABASE, _migrate)
        event.listen(Engine, "before_cursor_execute", _queue_for_the_lock, retval=True)
        app = lifetime.noting_use(patient(create_app(final=True)))
        running = web_server(app, bool(server.password), log_level="error", lifespan="on")
        gc.freeze()
        gc.enable()
        running.run([listener])


if __name__ == "__main__":
    main(*sys.argv[1:])
