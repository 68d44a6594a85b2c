"""Finding a Prefect server, or starting one. The user's Prefect profile is read, never written."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from uuid import UUID

import httpx

from ...config.errors import UnrenderError
from ...config.settings import keep_server_seconds
from ..engine.codec import fingerprint
from .loopback import NAMES
from .registry import POLL_SECONDS, Registry, Server

log = logging.getLogger("unrender")

START_SECONDS = 300
STOP_SECONDS = 60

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
# A build's server has no runner, so what it scheduled would only be late.
NO_SCHEDULES = {
    "PREFECT_SERVER_SERVICES_SCHEDULER_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_LATE_RUNS_ENABLED": "false",
}

last_task: deque[UUID | None] = deque(maxlen=1)
"""The latest task run of this process."""


def configure() -> None:
    os.environ.update(DEFAULTS | dict(os.environ))
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if direct != "*":  # A proxy cannot reach our loopback.
        hosts = dict.fromkeys(filter(None, [*direct.split(","), *NAMES[:2]]))
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)


@contextmanager
def connect() -> Iterator[None]:
    """Point Prefect at the configured server, else at one of ours, which is started if need be."""
    configure()
    from prefect.context import FlowRunContext
    from prefect.settings import get_current_settings

    url = get_current_settings().api.url
    try:
        with _settings() if FlowRunContext.get() or _answers(url) else _ours():
            yield
    except httpx.TransportError as error:
        raise UnrenderError(f"the Prefect server stopped answering: {error}") from error
    except httpx.HTTPStatusError as error:
        raise _refusal(error) from error


def registry() -> Registry:
    configure()
    from prefect.settings import get_current_settings

    return Registry(get_current_settings().home.absolute())


def stop_servers() -> list[str]:
    """End all of ours that use this Prefect home, and return their addresses."""
    running = {server: server.address for server in registry().servers() if server.is_alive()}
    for server in running:
        server.tell_to_stop()
    for server, address in running.items():
        if not server.wait_for_end(STOP_SECONDS):
            raise UnrenderError(f"the Prefect server at {address} does not stop")
    return [address for address in running.values() if address]


@contextmanager
def _ours() -> Iterator[None]:
    servers, kind, keep = registry(), _kind(), keep_server_seconds()
    with ExitStack() as stack:
        with gate(servers):
            fit = (s for s in servers.living() if s.is_served() or s.folder.name.startswith(kind))
            found = next((server for server in fit if _is_ready(server, 10)), None)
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


@contextmanager
def gate(servers: Registry) -> Iterator[None]:
    """Also keeps two servers that start at once from both setting up the database."""
    try:
        with servers.gate:
            yield
    except OSError as error:
        raise UnrenderError(
            f"cannot write to {servers.home}: {error.strerror}. Set PREFECT_HOME to another folder"
        ) from error


def start(servers: Registry, server: Server, port: int, settings: dict[str, str]) -> None:
    """Start the server's process, apart from our terminal, and wait until it answers."""
    from prefect.settings import get_current_settings

    logs = servers.home / "unrender-server.log"
    env = {
        "PREFECT_UI_STATIC_DIRECTORY": str(servers.home / "unrender-ui"),  # not in site-packages
        **get_current_settings().to_environment_variables(exclude_unset=True),
        **os.environ,
        **settings,
        "PREFECT_UI_API_URL": "/api",
        "PREFECT_HOME": str(servers.home),
    }
    arguments = [f"{__name__}_process", str(servers.home), str(server.folder), str(port)]
    with logs.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=servers.home,
            env=env,
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()
    while not server.address and process.returncode is None:
        time.sleep(POLL_SECONDS)
    import prefect.flow_engine  # noqa: F401  # We need it next, and have seconds to spare.

    if not _is_ready(server, START_SECONDS):
        server.tell_to_stop()
        raise UnrenderError(f"the Prefect server did not start; see {logs}")


def using(server: Server) -> AbstractContextManager[object]:
    from prefect.settings import get_current_settings

    inherited = get_current_settings().server.api
    # Ours have no TLS, and a build's has our version and settings, which spares clients some work.
    api = {"url": f"{server.address}/api", "tls_insecure_skip_verify": True}
    client = {
        "server_version_check_enabled": server.is_served(),
        "csrf_support_enabled": server.is_served() or inherited.csrf_protection_enabled,
    }
    return _settings(api | {"auth_string": inherited.auth_string}, client, ui_url=server.address)


def _settings(
    api: Mapping[str, object] = {}, client: Mapping[str, object] = {}, **others: object
) -> AbstractContextManager[object]:
    """A copy of Prefect's settings. Its `temporary_settings` reads all their sources again."""
    from prefect.context import SettingsContext, get_settings_context

    now = get_settings_context()
    others["api"] = now.settings.api.model_copy(update=api)
    others["client"] = now.settings.client.model_copy(update=client)
    return SettingsContext(profile=now.profile, settings=now.settings.model_copy(update=others))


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


def _is_ready(server: Server, seconds: float) -> bool:
    with suppress(httpx.HTTPError):
        url = f"{server.address}/api/health"
        return httpx.get(url, timeout=seconds, trust_env=False, verify=False).is_success
    return False


def _answers(api: str | None) -> bool:
    from prefect.client.orchestration import get_client

    if not api:
        return False
    try:
        with (
            _settings(client={"max_retries": 0}),
            get_client({"timeout": 10}, sync_client=True) as client,
        ):
            client.hello()  # Unlike the health check, this asks for the password.
    except httpx.HTTPError as error:
        if _wants_login(error):
            raise
        log.warning(f"The Prefect server at {api} does not answer; going on without it.")
        return False
    return True


def _wants_login(error: httpx.HTTPError) -> bool:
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


def see_off(server: Server) -> None:
    if server.keep == 0 and not server.is_leased():
        server.wait_for_end(STOP_SECONDS)
