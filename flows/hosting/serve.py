"""A lasting Prefect server, with a runner for our deployments."""

import asyncio
import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING

from ...config.errors import UnrenderError
from .launch import gate, login_hint, registry, see_off, start, using
from .loopback import listen
from .registry import LOG, SERVE, Registry, Server

if TYPE_CHECKING:
    from prefect.runner import Runner

log = logging.getLogger("unrender")

DEPLOYMENT = "default"
CHECK_SECONDS = 0.5


def serve_deployments(port: int) -> None:
    """Serve until Ctrl-C, SIGTERM or `unrender serve --stop`."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        listen(port).close()
        servers = registry()
        with _own_server(servers, port) as server, using(server):
            asyncio.run(_run_deployments(server, login_hint(servers, server)))
    log.info("Stopped.")


@contextmanager
def _own_server(servers: Registry, port: int) -> Iterator[Server]:
    with ExitStack() as stack:
        with gate(servers):
            for other in [*servers.living(), *servers.unguarded()]:
                if other.is_served():  # Two runners would take each other's runs.
                    raise UnrenderError(
                        f"`unrender serve` is running already, at {other.address}. End it with "
                        "`unrender serve --stop`, or give this one another PREFECT_HOME"
                    )
                other.keep = 0  # Builds will come to us, so it may end with its last one.
            log.info("Starting the Prefect server...")
            server = servers.add(SERVE, keep=0)
            stack.callback(see_off, server)
            stack.enter_context(server.lease(SERVE))
            start(servers, server, port, {})
        yield server


async def _run_deployments(server: Server, login: str) -> None:
    from prefect.types.entrypoint import EntrypointType

    from .flows import ENTRY_POINTS
    from .runner import KeepingRunner

    flows = import_module(ENTRY_POINTS).FLOWS  # by name, as Prefect will load them
    runner = KeepingRunner(name="unrender", pause_on_shutdown=False)
    for flow in flows:
        await runner.aadd_flow(
            flow,
            DEPLOYMENT,
            description=(flow.description or "").partition("\n")[0],  # The form shows the rest.
            version=f"unrender {version('unrender')}",
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
    log.info(
        f"Serving {', '.join(f'{flow.name}/{DEPLOYMENT}' for flow in flows)}\n"
        f"The UI is at {server.address}\n"
        f"For the prefect command: export PREFECT_API_URL={server.address}/api\n{login}".strip()
    )
    await _run_while_wanted(runner, server)


async def _run_while_wanted(runner: "Runner", server: Server) -> None:
    running = asyncio.create_task(runner.start())
    while not running.done():
        if not server.is_alive() and server.keep is not None:
            running.cancel()
            raise UnrenderError(f"the Prefect server has died; see {LOG} in PREFECT_HOME")
        if server.keep is None and runner.started:
            await runner.astop()
        await asyncio.wait([running], timeout=CHECK_SECONDS)
    await running
