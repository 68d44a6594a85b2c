"""One page through the rules, in this process, with no cache and no Prefect."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..config.errors import PageError
from ..tasks.read.page import Page
from ..tasks.read.sources import read_page
from .engine.batch import cause
from .rules import PAGE, Step


def apply(steps: dict[str, Step], page: Path | str | bytes | Page) -> dict[str, Any]:
    """Each step's result by its name, for a file or for a page's bytes."""
    if isinstance(page, Page | bytes):
        return _apply(steps, page if isinstance(page, Page) else Page(page))
    try:
        return _apply(steps, read_page(page))
    except PageError as error:
        raise PageError(f"{page}: {error}") from error


def _apply(steps: dict[str, Step], page: Page) -> dict[str, Any]:
    results: dict[str, Any] = {PAGE: page}
    with _collector_paused():
        for name, (rule, inputs, parts, _) in steps.items():
            try:
                results[name] = rule(*(results[earlier] for earlier in inputs), *parts)
            except Exception as error:
                raise PageError(cause(error, rule)) from error
    return results


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Trees have no cycles, but as they grow they set off searches of the caller's whole heap."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
