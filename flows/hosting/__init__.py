"""Where Prefect comes in: steps as its tasks, its server, and our deployments."""
