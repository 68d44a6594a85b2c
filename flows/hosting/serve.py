"""A lasting Prefect server, with a runner for our deployments."""

import asyncio
import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from ...config.errors import UnrenderError
from .launch import gate, login_hint, registry, see_off, start, using
from .loopback import listen
from .registry import LOG, SERVE, Registry, Server

if TYPE_CHECKING:
    from prefect.client.orchestration import PrefectClient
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
    from prefect import get_client
    from prefect.runner import Runner
    from prefect.types.entrypoint import EntrypointType

    from ..deployments import FLOWS

    runner = Runner(name="unrender", pause_on_shutdown=False)
    async with get_client() as client:
        for flow in FLOWS:
            await runner.aadd_flow(
                flow,
                DEPLOYMENT,
                version=f"unrender {version('unrender')}",
                entrypoint_type=EntrypointType.MODULE_PATH,
                **await _saved_in_the_ui(client, f"{flow.name}/{DEPLOYMENT}"),
            )
    log.info(
        f"Serving {', '.join(f'{flow.name}/{DEPLOYMENT}' for flow in FLOWS)}\n"
        f"The UI is at {server.address}\n"
        f"For the prefect command: export PREFECT_API_URL={server.address}/api\n{login}".strip()
    )
    await _run_while_wanted(runner, server)


async def _saved_in_the_ui(client: "PrefectClient", name: str) -> dict[str, Any]:
    """Deploying again would reset these. Runs whose time passed while we were away are dropped."""
    from prefect.client.schemas.actions import DeploymentScheduleCreate
    from prefect.client.schemas.filters import FlowRunFilter
    from prefect.exceptions import ObjectNotFound

    try:
        saved = await client.read_deployment_by_name(name)
    except ObjectNotFound:
        return {}
    scheduled = FlowRunFilter.model_validate(
        {
            "deployment_id": {"any_": [saved.id]},
            "tags": {"all_": ["auto-scheduled"]},
            "state": {"type": {"any_": ["SCHEDULED"]}},
        }
    )
    for run in await client.read_flow_runs(flow_run_filter=scheduled):
        await client.delete_flow_run(run.id)
    fields = set(DeploymentScheduleCreate.model_fields)
    limit = saved.global_concurrency_limit
    return {
        "schedules": [
            DeploymentScheduleCreate(**schedule.model_dump(include=fields, exclude_none=True))
            for schedule in saved.schedules
        ],
        "parameters": saved.parameters,
        "tags": saved.tags,
        "concurrency_limit": limit and limit.limit,
        # A deployment with no version of ours was paused by its runner's end, not by the user.
        "paused": saved.paused and (saved.version or "").startswith("unrender"),
    }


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
