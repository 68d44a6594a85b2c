"""`unrender serve`."""

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=4200, show_default=True)
def serve(port: int) -> None:
    """Run a Prefect server on loopback, with its UI and unrender's deployments.

    While it runs, builds start sooner and show in the UI. Stop it with Ctrl-C.
    """
    from ..hosting.serve import serve_deployments

    serve_deployments(port)
