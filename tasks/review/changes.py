"""What changed since the build that the output folder holds."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import DecodeError, Raw, Struct, json

from .page_stats import PageStats

FORMAT = 1
_LISTED = 5
_DECLARATION = re.compile(r"<!ELEMENT (\S+)\s+([^>]*)>")


class _Page(Struct, array_like=True):
    digest: str
    elements: dict[str, int]


class _Snapshot(Struct):
    format: int
    dtd: str
    pages: dict[str, Raw]
    """Most pages do not change, so they are never decoded."""


def snapshot(pages: Iterable[tuple[str, PageStats]], dtd: str) -> bytes:
    """What the next build is compared with."""
    encoded = {name: Raw(json.encode(_Page(page.digest, page.elements))) for name, page in pages}
    return json.encode(_Snapshot(FORMAT, dtd, encoded))


def changes(before: bytes, after: bytes) -> list[str]:
    """Lines for the summary. There are none if the earlier snapshot cannot be read."""
    if before == after:
        return ["Since the last build: no page changed"]
    try:
        old, new = (json.decode(data, type=_Snapshot) for data in (before, after))
        return (
            [*_pages(old.pages, new.pages), *_schema(old.dtd, new.dtd)]
            if old.format == FORMAT
            else []
        )
    except (DecodeError, UnicodeError):
        return []


def _pages(old: dict[str, Raw], new: dict[str, Raw]) -> Iterator[str]:
    kinds = {
        "changed": [name for name in new if name in old and old[name] != new[name]],
        "added": [name for name in new if name not in old],
        "removed": [name for name in old if name not in new],
    }
    told = [
        f"{len(names):,} page{'s' * (len(names) > 1)} {kind} ({_some(names)})"
        for kind, names in kinds.items()
        if names
    ]
    yield f"Since the last build: {'; '.join(told) or 'no page changed'}"
    gained: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for name in (name for names in kinds.values() for name in names):
        was, now = _elements(old.get(name)), _elements(new.get(name))
        gained += now - was
        lost += was - now
    for verb, counts in (("gained", gained), ("lost", lost)):
        if counts:
            yield f"  Elements {verb}: " + ", ".join(
                f"{n:,} {tag}" for tag, n in counts.most_common()
            )


def _elements(page: Raw | None) -> Counter[str]:
    return Counter(json.decode(page, type=_Page).elements if page else {})


def _schema(before: str, after: str) -> Iterator[str]:
    old, new = (
        {name: " ".join(model.split()) for name, model in _DECLARATION.findall(dtd)}
        for dtd in (before, after)
    )
    if old == new:
        yield "  Schema: the same elements"
    for verb, one, other in (("gained", new, old), ("lost", old, new)):
        if names := [name for name in one if name not in other]:
            yield f"  Schema {verb}: {', '.join(names)}"
    for name in new:
        if old.get(name, new[name]) != new[name]:
            yield f"  Schema changed {name}: {_difference(old[name], new[name])}"


def _difference(old: str, new: str) -> str:
    was, now = (dict.fromkeys(re.findall(r"[^\s(),|?*+]+", model)) for model in (old, new))
    signed = [f"+{name}" for name in now if name not in was]
    signed += [f"-{name}" for name in was if name not in now]
    return " ".join(signed) or "order or repetition"


def _some(names: list[str]) -> str:
    return ", ".join(names[:_LISTED]) + ", ..." * (len(names) > _LISTED)
