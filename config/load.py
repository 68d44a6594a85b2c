"""Reading a topic file. Whatever is wrong with one is reported by line, cause and mend."""

import logging
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from .document import Document, KeyPlace, LineError
from .errors import UsageError
from .files import read_text
from .notices import notices
from .topic import MisfitError, Topic

_SKELETON = "a topic file needs a line 'name: ...' and a line 'concepts:' with concepts below it"

# What to write instead, by pydantic's type of error.
_MENDS = {
    "string_type": "must be text; if it holds a colon or a bracket, put it in 'quotes'",
    "dict_type": "must be lines of 'key: value', indented below it",
    "model_type": "must be lines of 'key: value', indented below it",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "missing": f"is missing; {_SKELETON}",
    "too_short": f"is empty; {_SKELETON}",
}


GivenTopic = str | os.PathLike[str] | Mapping[str, Any] | Topic


def load_topic(topic: GivenTopic) -> Topic:
    """Read a topic file, the shipped topic of that name, or a dict with a topic file's keys."""
    if isinstance(topic, Topic | Mapping):
        return topic if isinstance(topic, Topic) else _from_dict(dict(topic))
    if not isinstance(topic, str | os.PathLike):
        raise UsageError(
            f"topic must be a name, a path, a dict or a Topic, not {type(topic).__name__}"
        )
    path = topic_path(topic)
    try:
        loaded, remarks = _validate(Document(text := read_text(path)))
    except LineError as error:
        raise UsageError(f"{path}, line {error.line}: {error}") from None
    for remark in remarks:
        _warn(f"{path}, {remark}")
    return loaded.with_comments(text)


@cache  # a command loads its topic several times
def _warn(message: str) -> None:
    logging.getLogger("unrender").warning(message)


def topic_path(topic: str | os.PathLike[str]) -> Path:
    """The file that a topic's name or path stands for."""
    shipped = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.yaml"))}
    path = shipped.get(str(topic).lower().replace("é", "e"), Path(topic))
    if not os.path.exists(path):  # noqa: PTH110 (a topic's whole text is too long for pathlib)
        raise UsageError(
            f"{topic}: no such topic file; give the path of a YAML file, or a shipped topic: "
            + ", ".join(shipped)
        )
    return path


def _validate(document: Document) -> tuple[Topic, list[str]]:
    if not isinstance(document.data, dict):
        cause = "the file is empty" if document.data is None else "this is not a topic"
        raise LineError(1, f"{cause}; {_SKELETON}")
    try:
        topic = Topic.model_validate(document.data)
    except ValidationError as error:
        place, cause = _explained(error.errors()[0])
        raise LineError(document.line(place), cause) from None
    return topic, [
        f"line {document.line(at)}: {text}" for at, text in notices(topic, document.data)
    ]


def _from_dict(data: dict[str, Any]) -> Topic:
    try:
        topic = Topic.model_validate(data)
    except ValidationError as error:
        place, cause = _explained(error.errors()[0])
        raise UsageError(f"{_subscripts(place)}: {cause}") from None
    for place, remark in notices(topic, data):
        _warn(f"{_subscripts(place)}: {remark}")
    return topic


def _subscripts(place: KeyPlace) -> str:
    return "topic" + "".join(f"[{step!r}]" for step in place if step != "[key]")


def _explained(error: ErrorDetails) -> tuple[KeyPlace, str]:
    """The keys that lead to a wrong value, and its cause and mend."""
    place = error["loc"]
    if error["type"] == "value_error":
        cause = error["ctx"]["error"]
        if isinstance(cause, LineError):
            raise cause from None
        below = cause.place if isinstance(cause, MisfitError) else ()
        return (*place, *below), str(cause)
    key = next(step for step in reversed(place) if isinstance(step, str))
    subject = f"an item of {key!r}" if isinstance(place[-1], int) else repr(key)
    wanted = error["msg"].removeprefix("Input ").partition(", unable")[0]
    mend = _MENDS.get(error["type"], f"is {error['input']!r}, but {wanted}")
    if error["input"] is None:
        mend = "is empty; give it a value"
    return place, f"{subject} {mend}"
