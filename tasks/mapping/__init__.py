"""Mapping documents onto a schema."""
