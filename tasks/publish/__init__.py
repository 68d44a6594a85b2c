"""The files that users read."""
