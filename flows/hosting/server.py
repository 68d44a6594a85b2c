"""Finding a Prefect server, or starting one. The user's Prefect profile is read, never written."""

import logging
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from uuid import UUID

import httpx

from ...config.errors import UnrenderError
from ...config.settings import keep_server_seconds
from ..engine.codec import fingerprint
from .launch import (
    STOP_SECONDS,
    configure,
    gate,
    is_ready,
    registry,
    see_off,
    start,
    using,
    with_settings,
)
from .registry import POLL_SECONDS, Server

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
    configure()
    from prefect.context import FlowRunContext
    from prefect.settings import get_current_settings

    url = get_current_settings().api.url
    try:
        with with_settings() if FlowRunContext.get() or _answers(url) else _ours():
            yield
    except httpx.TransportError as error:
        raise UnrenderError(f"the Prefect server stopped answering: {error}") from error
    except httpx.HTTPStatusError as error:
        raise _refusal(error) from error


@contextmanager
def _ours() -> Iterator[None]:
    servers, kind, keep = registry(), _kind(), keep_server_seconds()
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
        stack.enter_context(using(server))
        stack.callback(_wait_for_history, server)
        yield


def _kind() -> str:
    """A build shares a server only if it would have started the same."""
    from prefect import __version__
    from prefect.settings import get_current_settings

    server = get_current_settings().server
    secrets = [server.database.connection_url, server.api.auth_string]
    values = [secret and secret.get_secret_value() for secret in secrets]
    same = [sys.prefix, __version__, server.api.csrf_protection_enabled, *values]
    return fingerprint(same).hex()[:4]


def _how_long(keep: float) -> str:
    if not keep:
        return "It ends with this run."
    stay = f"{keep / 60:g} minutes" if keep >= 120 else f"{keep:g} s"
    return f"Later runs reuse it; it ends when idle for {stay}, or by `unrender serve --stop`."


def _answers(api: str | None) -> bool:
    from prefect.client.orchestration import get_client

    if not api:
        return False
    try:
        with (
            with_settings(client={"max_retries": 0}),
            get_client({"timeout": 10}, sync_client=True) as client,
        ):
            client.hello()  # Unlike the health check, this asks for the password.
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        if _wants_login(error):
            raise
        log.warning(f"The Prefect server at {api} does not answer; going on without it.")
        return False
    return True


def _wants_login(error: Exception) -> bool:
    statuses = HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN
    return isinstance(error, httpx.HTTPStatusError) and error.response.status_code in statuses


def _refusal(error: httpx.HTTPStatusError) -> UnrenderError:
    server = f"the Prefect server at {error.request.url.netloc.decode()}"
    if _wants_login(error):
        return UnrenderError(
            f"{server} wants authentication: set PREFECT_API_AUTH_STRING or PREFECT_API_KEY"
        )
    return UnrenderError(f"{server} answered {error.response.status_code}: {error.response.text}")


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
