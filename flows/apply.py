"""One page through the rules, in this process, with no cache and no Prefect."""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..config.errors import PageError
from ..tasks.read.gaps import gaps
from ..tasks.read.page import Page
from ..tasks.read.sources import read_page
from .engine.batch import cause
from .engine.step import PAGE, Step


def apply(
    steps: dict[str, Step], page: Path | str | bytes | Page, name: str = "page"
) -> dict[str, Any]:
    """Each step's result by its name, for a file or for a page that messages call `name`."""
    if isinstance(page, Page | bytes):
        return _told(_apply(steps, page if isinstance(page, Page) else Page(page)), name)
    try:
        return _told(_apply(steps, read_page(page)), page)
    except PageError as error:
        raise PageError(f"{page}: {error}") from error


def _told(results: dict[str, Any], name: Path | str) -> dict[str, Any]:
    if "parse" in results and (causes := gaps(results[PAGE], results["parse"])):
        logging.getLogger("unrender").warning("Incomplete %s: %s", name, "; ".join(causes))
    return results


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
