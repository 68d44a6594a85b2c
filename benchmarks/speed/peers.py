"""Converting pages in process: unrender, trafilatura and docling."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path

import trafilatura

from unrender.flows import api

Converter = Callable[[bytes], object]

WARM_UP = b"<h1>Notes</h1><p>May 2001: a page that makes a converter load what it needs."


def unrender(topic: str | dict) -> Converter:
    return partial(api.convert, topic=api.load_topic(topic))


@cache
def docling() -> Converter:
    from docling.datamodel.base_models import DocumentStream, InputFormat
    from docling.document_converter import DocumentConverter

    logging.getLogger("docling").setLevel(logging.CRITICAL)
    converter = DocumentConverter(allowed_formats=[InputFormat.HTML])
    return lambda page: converter.convert(
        DocumentStream(name="page.html", stream=BytesIO(page)), raises_on_error=False
    )


def cpu_seconds(convert: Converter, page: bytes) -> float:
    started = time.process_time()
    convert(page)
    return time.process_time() - started


def side_by_side(pages: list[Path], topic: str) -> tuple[float, float]:
    """Our CPU seconds a page, and trafilatura's. They take turns, and meet each page once."""
    both = unrender(topic), trafilatura.extract
    for convert in both:
        convert(WARM_UP)
    times = [[cpu_seconds(convert, page.read_bytes()) for convert in both] for page in pages]
    ours, theirs = (sum(column) / len(pages) for column in zip(*times, strict=True))
    return ours, theirs


def docling_seconds(pages: list[Path], processes: int) -> float:
    """The time to convert the pages, with no export. Start-up is left out, as in run.json."""
    shares = [pages[start::processes] for start in range(processes)]
    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        return sum(pool.map(_docling_share, shares)) / processes


def _docling_share(pages: list[Path]) -> float:
    docling()(WARM_UP)
    started = time.perf_counter()
    for page in pages:
        docling()(page.read_bytes())
    return time.perf_counter() - started
