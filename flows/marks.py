"""The pages that the user has marked as on or off the topic: a file among the corrections."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import DecodeError, json

from ..config.errors import UsageError
from ..config.files import read_text
from .engine.files import replace_text

MARKS = "on-topic.json"

Marks = dict[str, bool]
"""Whether each page is on the topic, by its `page` in the tables."""


def marks_file(path: str | Path) -> Path | None:
    """The file itself, or the one in a folder of corrections."""
    path = Path(path).expanduser()
    file = path / MARKS if path.is_dir() else path
    return file if file.name.lower() == MARKS and file.is_file() else None


def read_marks(paths: Iterable[str | Path]) -> Marks:
    marks: Marks = {}
    for file in filter(None, map(marks_file, paths)):
        try:
            marks |= json.decode(read_text(file).strip() or "{}", type=Marks)
        except DecodeError as error:
            example = '{"a.html": true, "b.html": false}'
            raise UsageError(f"{file}: {error}; write it as {example}") from None
    return marks


def mark(corrections: Path, page: str, on_topic: bool | None) -> None:
    """Save a page's mark in a folder of corrections. `None` takes the mark away."""
    marks = {name: one for name, one in read_marks([corrections]).items() if name != page}
    if on_topic is not None:
        marks[page] = on_topic
    if marks:
        replace_text(
            corrections / MARKS, json.format(json.encode(marks, order="sorted").decode()) + "\n"
        )
    else:
        (corrections / MARKS).unlink(missing_ok=True)
