"""Output names that are safe on every file system, and that no two pages share."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .found import Source

_UNSAFE = re.compile(r'[<>:"|?*\\\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]|^\.|[. ]$')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)
# A folder `a.xml` would stand where the output of page `a` goes.
_LIKE_OUTPUT = re.compile(r"\.(xml|json|md)/", re.IGNORECASE)
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LONGEST_PART, _LONGEST_NAME = 180, 600  # bytes


def with_unique_names(pages: list[tuple[Path, Source]]) -> list[Source]:
    """Name pages, each given with the folder that its name starts from, and sort them by name.

    Namesakes from different sources are told apart by those sources' paths (`2023/a`, `2024/a`),
    and any that remain by number (`a`, `a~2`). Where even the origin is the same, as for two
    captures of one address, it gets that number too.
    """
    told_apart = [page for group in _namesakes(pages) for page in _by_source(group)]
    groups = _namesakes(told_apart)
    taken = {_key(group[0][1].name) for group in groups}
    named = []
    for group in groups:
        # Adding a.htm must not rename a.html.
        first, *others = sorted(
            (page for _, page in group), key=lambda p: (not p.origin.endswith(".html"), p.origin)
        )
        named.append(first)
        number, origins = 2, {first.origin}
        for page in others:
            while _key(name := f"{page.name}~{number}") in taken:
                number += 1
            taken.add(_key(name))
            origin = f"{page.origin}~{number}" if page.origin in origins else page.origin
            origins.add(origin)
            named.append(Source(name, origin, page.load))
    return sorted(named, key=lambda page: page.name)


def printable(origin: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", origin)


def _namesakes(pages: list[tuple[Path, Source]]) -> list[list[tuple[Path, Source]]]:
    groups = defaultdict(list)
    for root, page in pages:
        safe = Source(_safe(page.name), printable(page.origin), page.load)
        groups[_key(safe.name)].append((root, safe))
    return list(groups.values())


def _by_source(group: list[tuple[Path, Source]]) -> Iterator[tuple[Path, Source]]:
    roots = {root for root, _ in group}
    if len(roots) == 1:
        yield from group
        return
    common = os.path.commonpath(list(roots))
    for root, page in group:
        path = root.relative_to(common)
        origin = path.parent if root.is_file() else path  # an archive is in its members' origins
        yield (
            root,
            Source((path / page.name).as_posix(), (origin / page.origin).as_posix(), page.load),
        )


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _safe(name: str) -> str:
    parts = (_UNSAFE.sub("_", part) for part in name.split("/") if part)
    parts = (_cut(f"_{part}" if _DEVICE.match(part) else part, _LONGEST_PART) for part in parts)
    return _cut(_LIKE_OUTPUT.sub(r"_\1/", "/".join(parts)), _LONGEST_NAME) or "_"


def _cut(text: str, size: int) -> str:
    data = text.encode()
    if len(data) <= size:
        return text
    return f"{data[: size - 9].decode(errors='ignore')}-{hashlib.sha256(data).hexdigest()[:8]}"
