"""Starting and stopping a Prefect server of ours, and pointing Prefect at it."""

import logging
import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress

import httpx

from ...config.errors import UnrenderError
from ...config.settings import make_private
from ..engine.files import replace_file
from .database import file_of, url_of
from .peer import can_tell_users
from .proxy import bypass_for_loopback
from .registry import DATABASE, LOG, OWN, POLL_SECONDS, TOKEN, Registry, Server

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

# The user's values for these are meant for a server of their own, whose stores ours must not share.
APART = {
    "PREFECT_SERVER_DATABASE_CONNECTION_URL": url_of(DATABASE),  # It runs in PREFECT_HOME.
    "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "true",
    "PREFECT_SERVER_DOCKET_URL": "memory://",
    "PREFECT_SERVER_EVENTS_MESSAGING_BROKER": "prefect.server.utilities.messaging.memory",
    "PREFECT_SERVER_EVENTS_MESSAGING_CACHE": "prefect.server.utilities.messaging.memory",
    "PREFECT_SERVER_EVENTS_CAUSAL_ORDERING": "prefect.server.events.ordering.memory",
    "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.memory",
    "PREFECT_SERVER_API_BASE_PATH": "/api",
    "PREFECT_SERVER_UI_API_URL": "/api",
}


def configure() -> None:
    os.environ.update(DEFAULTS | dict(os.environ))


def registry() -> Registry:
    configure()
    bypass_for_loopback()
    from prefect.settings import get_current_settings

    return Registry(get_current_settings().home.absolute())


def stop_servers() -> list[str]:
    """End all of ours that use this Prefect home, and return their addresses."""
    servers = registry()
    running = {s: s.address for s in [*servers.servers(), *servers.unguarded()] if s.is_alive()}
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
        make_private(servers.home)
        make_private(servers.home / OWN)
        with servers.gate:
            yield
    except OSError as error:
        raise UnrenderError(
            f"cannot write to {servers.home}: {error.strerror}. Set PREFECT_HOME to another folder"
        ) from error


def close_unguarded(servers: Registry) -> None:
    """A build's server ends with its last build. A `serve` is the user's to stop."""
    for server in servers.unguarded():
        if server.is_served():
            log.warning(
                f"An earlier `unrender serve` at {server.address} is open to other users of this "
                "machine. End it with `unrender serve --stop`, and start it again."
            )
        elif server.keep:
            server.keep = 0


def _password(servers: Registry) -> str | None:
    """The user's own, else a token where our servers cannot tell who connects."""
    from prefect.settings import get_current_settings

    if chosen := get_current_settings().server.api.auth_string:
        return chosen.get_secret_value()
    if can_tell_users():
        return None
    if not (token := servers.home / TOKEN).exists():
        replace_file(token, f"unrender:{secrets.token_urlsafe(24)}".encode())
    return token.read_text()


def start(servers: Registry, server: Server, port: int, settings: dict[str, str]) -> None:
    """Start the server's process, apart from our terminal, and wait until it answers."""
    from prefect.settings import get_current_settings

    logs, inherited = servers.home / LOG, get_current_settings()
    env = {
        "PREFECT_UI_STATIC_DIRECTORY": str(servers.home / "unrender-ui"),  # not in site-packages
        **inherited.to_environment_variables(exclude_unset=True),
        **os.environ,
        **settings,
        **APART,
        "PREFECT_HOME": str(servers.home),
    }
    if secret := _password(servers):
        server.password = secret
        env["PREFECT_SERVER_API_AUTH_STRING"] = env["PREFECT_API_AUTH_STRING"] = secret
    url = inherited.server.database.connection_url
    theirs = file_of(url.get_secret_value()) if url else ""
    module = f"{__package__}.server_process"
    arguments = [module, str(servers.home), str(server.folder), str(port), theirs]
    with logs.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=servers.home,
            env=env,
            start_new_session=True,
            umask=0o077 if os.name == "posix" else -1,
        )
    threading.Thread(target=process.wait, daemon=True).start()
    while not server.address and process.returncode is None:
        time.sleep(POLL_SECONDS)
    import prefect.flow_engine  # noqa: F401  # We need it next, and have seconds to spare.

    if not is_ready(server, START_SECONDS):
        server.tell_to_stop()
        raise UnrenderError(f"the Prefect server did not start; see {logs}")
    if notice := server.notice:
        log.info(notice)


def using(server: Server) -> AbstractContextManager[object]:
    from prefect.settings import get_current_settings
    from pydantic import SecretStr

    inherited = get_current_settings().server.api
    # Ours have no TLS, and a build's has our version and settings, which spares clients some work.
    api = {"url": f"{server.address}/api", "tls_insecure_skip_verify": True}
    client = {
        "server_version_check_enabled": server.is_served(),
        "csrf_support_enabled": server.is_served() or inherited.csrf_protection_enabled,
    }
    login = {"auth_string": SecretStr(secret)} if (secret := server.password) else {}
    return with_settings(api | login, client, ui_url=server.address)


def login_hint(servers: Registry, server: Server) -> str:
    """It names the file, since what we print may end up in a log that others read."""
    token = servers.home / TOKEN
    needed = token.exists() and server.password == token.read_text()
    return f"Its password, for the UI and PREFECT_API_AUTH_STRING, is in {token}" * needed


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
