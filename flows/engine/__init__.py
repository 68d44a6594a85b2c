"""Cached steps, the workers that run them and the files that they make. Never imports Prefect."""
