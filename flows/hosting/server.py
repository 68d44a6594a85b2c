"""Finding a Prefect server, or starting one. The user's Prefect profile is read, never written."""

import logging
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import UUID

import httpx

from ...config.errors import UnrenderError
from ...config.settings import keep_server_seconds
from ..engine.codec import fingerprint
from .launch import (
    STOP_SECONDS,
    close_unguarded,
    gate,
    is_ready,
    login_hint,
    registry,
    see_off,
    start,
    using,
    with_settings,
)
from .registry import POLL_SECONDS, Registry, Server
from .remote import FAULTS, answers, explain

log = logging.getLogger("unrender")

# A build's server has no runner, so what it scheduled would only be late.
NO_SCHEDULES = {
    "PREFECT_SERVER_SERVICES_SCHEDULER_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_LATE_RUNS_ENABLED": "false",
}

last_task: deque[UUID | None] = deque(maxlen=1)
"""The latest task run of this process."""


@contextmanager
def connect() -> Iterator[None]:
    """Point Prefect at the configured server, else at one of ours, which is started if need be."""
    servers = registry()
    from prefect.context import FlowRunContext

    close_unguarded(servers)
    try:
        with with_settings() if FlowRunContext.get() or _has_another(servers) else _ours(servers):
            yield
    except FAULTS as fault:
        raise UnrenderError(explain(fault)) from fault
    except RuntimeError as error:  # Prefect's check of the server's version wraps its faults.
        if isinstance(error.__cause__, FAULTS):
            raise UnrenderError(explain(error.__cause__)) from error
        raise


def _has_another(servers: Registry) -> bool:
    """Ours do not count: we join a `serve` with its token, and shun an unguarded server."""
    from prefect.settings import get_current_settings

    if not (url := get_current_settings().api.url):
        return False
    ours = [*filter(Server.is_served, servers.servers()), *servers.unguarded()]
    address = url.replace("//localhost:", "//127.0.0.1:").rstrip("/").removesuffix("/api")
    return address not in (server.address for server in ours) and answers(url)


@contextmanager
def _ours(servers: Registry) -> Iterator[None]:
    kind, keep = _kind(), keep_server_seconds()
    last_task.clear()
    with ExitStack() as stack:
        with gate(servers):
            fit = (s for s in servers.living() if s.is_served() or s.folder.name.startswith(kind))
            found = next((server for server in fit if is_ready(server, 10)), None)
            server = found or servers.add(kind, keep)
            stack.callback(see_off, server)
            stack.callback(Path((lease := server.lease()).lock_file).unlink, missing_ok=True)
            stack.enter_context(lease)
            if not found:
                log.info(f"Starting a temporary Prefect server. {_how_long(keep)}")
                start(servers, server, 0, NO_SCHEDULES)
                if hint := login_hint(servers, server):
                    log.info(hint)
        stack.enter_context(using(server))
        stack.callback(_wait_for_history, server)
        yield


def _kind() -> str:
    """A build shares a server only if it would have started the same."""
    from prefect import __version__
    from prefect.settings import get_current_settings

    server = get_current_settings().server
    secret = server.api.auth_string and server.api.auth_string.get_secret_value()
    same = [sys.prefix, __version__, server.api.csrf_protection_enabled, secret or None]
    return fingerprint(same).hex()[:4]


def _how_long(keep: float) -> str:
    if not keep:
        return "It ends with this run."
    stay = f"{keep / 60:g} minutes" if keep >= 120 else f"{keep:g} s"
    return f"Later runs reuse it; it ends when idle for {stay}, or by `unrender serve --stop`."


def _wait_for_history(server: Server) -> None:
    """Task runs reach the database in the background, so a server that ends with us must wait."""
    from prefect import get_client
    from prefect.exceptions import ObjectNotFound

    if server.keep != 0 or server.is_served() or not (task := last_task and last_task.pop()):
        return
    deadline = time.monotonic() + STOP_SECONDS
    with suppress(httpx.HTTPError), get_client(sync_client=True) as client:
        while time.monotonic() < deadline and server.is_alive():
            with suppress(ObjectNotFound):
                if (state := client.read_task_run(task).state) and state.is_final():
                    return
            time.sleep(POLL_SECONDS)
