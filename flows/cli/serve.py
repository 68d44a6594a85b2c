"""`unrender serve`."""

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=4200, show_default=True)
@click.option("--stop", is_flag=True, help="End any server that unrender has running, and exit.")
def serve(port: int, stop: bool) -> None:
    """Run a Prefect server on loopback, with its UI and unrender's deployments.

    While it runs, builds use it and show in its UI. Stop it with Ctrl-C.
    """
    from ..hosting.launch import stop_servers
    from ..hosting.serve import serve_deployments

    if stop:
        lines = [f"Stopped the Prefect server at {address}" for address in stop_servers()]
        click.echo("\n".join(lines) or "No server of unrender's is running.")
    else:
        serve_deployments(port)
