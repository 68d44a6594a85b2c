"""The Prefect flows, their cache, the command line and the Python API."""
