"""A lasting Prefect server, with a runner for our deployments."""

import asyncio
import logging
import signal
from contextlib import suppress

from .server import address_file, configure, start_server

log = logging.getLogger("unrender")


def serve_deployments(port: int) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    configure()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    log.info("Starting the Prefect server...")
    with suppress(KeyboardInterrupt), start_server(port) as address:
        try:
            address_file().write_text(address)
            asyncio.run(_run_deployments(address))
        finally:
            with suppress(OSError):
                if address_file().read_text() == address:
                    address_file().unlink()
    log.info("Stopped.")


async def _run_deployments(address: str) -> None:
    from prefect.runner import Runner
    from prefect.types.entrypoint import EntrypointType

    from ..deployments import FLOWS

    runner = Runner(name="unrender")
    for flow in FLOWS:
        await runner.aadd_flow(flow, "default", entrypoint_type=EntrypointType.MODULE_PATH)
    log.info(
        f"Serving {', '.join(f'{flow.name}/default' for flow in FLOWS)}\n"
        f"The UI is at {address}\n"
        f"For the prefect command: export PREFECT_API_URL={address}/api"
    )
    await runner.start()
