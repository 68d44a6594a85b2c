"""Starting and stopping a Prefect server of ours, and pointing Prefect at it."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress

import httpx

from ...config.errors import UnrenderError
from .loopback import NAMES
from .registry import POLL_SECONDS, Registry, Server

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


def configure() -> None:
    os.environ.update(DEFAULTS | dict(os.environ))
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if direct != "*":  # A proxy cannot reach our loopback.
        hosts = dict.fromkeys(filter(None, [*direct.split(","), *NAMES[:2]]))
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)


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
    arguments = [f"{__package__}.server_process", str(servers.home), str(server.folder), str(port)]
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

    if not is_ready(server, START_SECONDS):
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
    return with_settings(
        api | {"auth_string": inherited.auth_string}, client, ui_url=server.address
    )


def with_settings(
    api: Mapping[str, object] = {}, client: Mapping[str, object] = {}, **others: object
) -> AbstractContextManager[object]:
    """A copy of Prefect's settings. Its `temporary_settings` reads all their sources again."""
    from prefect.context import SettingsContext, get_settings_context

    now = get_settings_context()
    others["api"] = now.settings.api.model_copy(update=api)
    others["client"] = now.settings.client.model_copy(update=client)
    return SettingsContext(profile=now.profile, settings=now.settings.model_copy(update=others))


def is_ready(server: Server, seconds: float) -> bool:
    with suppress(httpx.HTTPError):
        url = f"{server.address}/api/health"
        return httpx.get(url, timeout=seconds, trust_env=False, verify=False).is_success
    return False


def see_off(server: Server) -> None:
    if server.keep == 0 and not server.is_leased():
        server.wait_for_end(STOP_SECONDS)
