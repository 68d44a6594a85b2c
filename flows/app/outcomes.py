"""What the last trainings and rebuilds did to the uncorrected pages, kept for a later review."""

from collections import Counter
from pathlib import Path
from typing import get_args

from msgspec import DecodeError, Struct, json

from ...tasks.review.differences import Difference, Kind, differences
from ...tasks.tree import Node
from ..engine.files import replace_file
from ..engine.results import Result
from ..review import Built
from .estimate import Estimate

KEPT = 5  # outcomes
LISTED = 200  # differences of each kind


class Outcome(Struct):
    cause: str
    pages: int
    """How many changed."""
    counts: dict[Kind, int]
    rows: list[tuple[str, Difference]]
    """The first of each kind, with the names of their pages."""


class Outcomes(Struct):
    latest: list[Outcome] = []
    """The newest first."""
    estimate: Estimate | None = None
    model: str = ""
    """The digest of the model that the estimate is of."""

    @classmethod
    def read(cls, file: Path) -> "Outcomes":
        try:
            return json.decode(file.read_bytes(), type=cls)
        except (OSError, DecodeError):
            return cls()

    def add(self, new: Outcome) -> None:
        """That nothing changed is worth telling only of the newest."""
        self.latest = [new, *(old for old in self.latest if old.pages)][:KEPT]

    def write(self, file: Path) -> None:
        replace_file(file, json.encode(self))


def outcome(cause: str, before: Built, after: Built) -> Outcome:
    old, new = before.applied.documents.by_name(), after.applied.documents.by_name()
    rows: dict[Kind, list[tuple[str, Difference]]] = {kind: [] for kind in get_args(Kind)}
    counts, pages = Counter[Kind](), set()
    for name in (name for name in new if name in old and name not in after.applied.files):
        if old[name].digest != new[name].digest:
            for one in differences(*(Result[Node](refs[name], Node).load() for refs in (old, new))):
                pages.add(name)
                counts[one.kind] += 1
                rows[one.kind] += [(name, one)] * (counts[one.kind] <= LISTED)
    return Outcome(cause, len(pages), dict(counts), [row for kind in rows.values() for row in kind])
