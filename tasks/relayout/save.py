"""The results of a folder as files. Only here does it matter where a page lies."""

import posixpath
from collections.abc import Iterable
from pathlib import Path

from .restyle import Restyled
from .urls import locate


def save(
    folder: Path, results: Iterable[tuple[str, Restyled]], homes: dict[str, str], other: str
) -> None:
    """`homes` has each page's folder, and `other` the design's, as seen from the output folder."""
    for name, result in results:
        up = "../" * name.count("/")
        home = posixpath.join(up, homes[name]) if name in homes else "."
        file = folder / f"{name}.html"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(locate(result.html, home, posixpath.join(up, other)).encode())


def alignments(results: Iterable[tuple[str, Restyled]]) -> str:
    return "\n".join(f"# {name}\n{result.alignment}" for name, result in results)


def notes(results: Iterable[tuple[str, Restyled]]) -> dict[str, list[str]]:
    """The pages that each note is about."""
    pages: dict[str, list[str]] = {}
    for name, result in results:
        for note in result.notes:
            pages.setdefault(note, []).append(name)
    return pages
