"""What an output folder remembers of its last build."""

import csv
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import DecodeError, Struct, json

from ..config.parts import ConceptKind, Structure
from .engine.ledger import LAST_BUILD, SNAPSHOT
from .engine.run import Run


class LastBuild(Struct):
    concepts: dict[str, ConceptKind | None]
    pages: frozenset[bytes] = frozenset()
    """The first bytes of their ids."""
    thresholds: dict[str, Any] = {}
    """Those that were not the defaults."""

    def lacks(self, page: bytes) -> bool:
        """Is the page new, or changed since?"""
        return bool(self.pages) and _short(page) not in self.pages


class _Snapshot(Struct):
    pages: dict[str, tuple[str, dict[str, int]]]


def concepts_of(structure: Structure) -> dict[str, ConceptKind | None]:
    return {role.concept: role.kind for role in structure.roles}


def write_last_build(run: Run, structure: Structure, thresholds: dict[str, Any]) -> None:
    pages = frozenset(_short(id) for _, id in run.origins.values())
    last = LastBuild(concepts_of(structure), pages, thresholds)
    run.write(LAST_BUILD, json.encode(last, order="deterministic"))


def read_last_build(out: Path) -> LastBuild | None:
    with suppress(OSError, DecodeError):
        return json.decode((out / LAST_BUILD).read_bytes(), type=LastBuild)
    with suppress(OSError, DecodeError, UnicodeError):
        return _from_outputs(out)
    return None


def _from_outputs(out: Path) -> LastBuild:
    """Format 2 noted no concepts. They show in its elements, and in columns even if empty."""
    pages = json.decode((out / SNAPSHOT).read_bytes(), type=_Snapshot).pages
    with (out / "tables/documents.csv").open(encoding="utf-8-sig", newline="") as table:
        columns = next(csv.reader(table), [])
    tags = (tag for _, elements in pages.values() for tag in elements)
    return LastBuild(dict.fromkeys([*tags, *columns]))


def _short(id: bytes) -> bytes:
    return id[:6]
