"""Finding a Prefect server, or starting one. The user's Prefect profile is read, never written."""

import logging
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from filelock import FileLock

from ...config.errors import UnrenderError

log = logging.getLogger("unrender")

START_SECONDS = 300

# Prefect reads these when it is imported, so this module imports it late. The user's own win.
DEFAULTS = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    # Logs go to the UI. The terminal gets our summary.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
    # By default the server saves task runs one by one, and falls far behind.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "1000",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
    "PREFECT_RUNNER_POLL_FREQUENCY": "2",
}


def configure() -> None:
    os.environ.update(DEFAULTS | dict(os.environ))


@contextmanager
def connect() -> Iterator[str | None]:
    """Point Prefect at the configured server, else at `unrender serve`, else at a temporary one.

    Yields the address of the server's UI, if it has one.
    """
    configure()
    try:
        with _find_or_start() as ui:
            yield ui
    except httpx.TransportError as error:
        raise UnrenderError(f"the Prefect server stopped answering: {error}") from error


@contextmanager
def _find_or_start() -> Iterator[str | None]:
    from prefect.context import FlowRunContext
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    if FlowRunContext.get():  # We are a subflow, and our parent has a server.
        yield settings.ui_url
        return
    if configured := settings.api.url:
        if _answers(configured):
            yield settings.ui_url
            return
        log.warning(f"The Prefect server at {configured} does not answer; going on without it.")
    if served := running_server():
        with _using(served):
            yield served
        return
    log.info("Starting a temporary Prefect server. Keep `unrender serve` running to skip this.")
    with start_server(0, temporary=True):
        from .tasks import wait_for_history

        try:
            yield None
        finally:
            wait_for_history()


def running_server() -> str | None:
    """The address of the `unrender serve` that uses our Prefect home, if one does."""
    with suppress(OSError):
        if _answers(f"{(address := address_file().read_text())}/api"):
            return address
    return None


def address_file() -> Path:
    from prefect.settings import get_current_settings

    return get_current_settings().home / "unrender-server"


@contextmanager
def start_server(port: int, temporary: bool = False) -> Iterator[str]:
    """Run a server on loopback, point Prefect at it, and yield its address."""
    home = address_file().parent
    home.mkdir(parents=True, exist_ok=True)
    logs = home / "unrender-server.log"
    with _spawn(port, temporary, logs) as (server, address, lock):
        answers = _answers(f"{address}/api", START_SECONDS)
        lock.release()
        if not answers or server.poll() is not None:
            raise UnrenderError(f"the Prefect server did not start; see {logs}")
        with _using(address):
            yield address


@contextmanager
def _spawn(
    port: int, temporary: bool, logs: Path
) -> Iterator[tuple["subprocess.Popen[bytes]", str, FileLock]]:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UnrenderError(f"cannot use port {port}: {os.strerror(error.errno or 0)}") from error
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    env = {
        "PREFECT_UI_STATIC_DIRECTORY": str(logs.with_name("unrender-ui")),  # not in site-packages
        **os.environ,
        "PREFECT_UI_API_URL": "/api",
        "PREFECT_API_URL": f"{address}/api",
        **({"PREFECT__SERVER_EPHEMERAL": "1", "PREFECT_UI_ENABLED": "0"} if temporary else {}),
    }
    # Two servers that start at once would both set up the database.
    with FileLock(logs.with_suffix(".lock")) as lock:
        with listener, logs.open("wb") as output:
            server = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__name__}_process", str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                pass_fds=[listener.fileno()],
                env=env,
                start_new_session=True,  # Ctrl-C is for us, and we still need it while we stop.
            )
        with server:
            yield server, address, lock


@contextmanager
def _using(address: str) -> Iterator[None]:
    from prefect.settings import temporary_settings

    with temporary_settings({"api.url": f"{address}/api", "ui_url": address}):
        yield


def _answers(api: str, seconds: float = 10) -> bool:
    from prefect.client.orchestration import get_client
    from prefect.settings import temporary_settings

    with temporary_settings({"api.url": api, "client.max_retries": 0}):
        return get_client({"timeout": seconds}, sync_client=True).api_healthcheck() is None
