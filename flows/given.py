"""Pages and paths as a Python caller gives them. A wrong type is refused by name."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..config.errors import UsageError
from ..tasks.read import page as saved
from ..tasks.read.found import Source, stem
from ..tasks.read.sources import find_pages


@dataclass(frozen=True)
class Page:
    """A page given as text. Relative links start from `url`, and tables call it `name`."""

    html: str | bytes = field(repr=False)
    url: str | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.html, str | bytes):
            raise wrong_type("html", "text or bytes", self.html)
        for name, value in ("url", self.url), ("name", self.name):
            if not isinstance(value, str | None):
                raise wrong_type(name, "text", value)

    def load(self) -> saved.Page:
        """Text gets a byte-order mark, which overrules any charset that the page declares."""
        if isinstance(self.html, bytes):
            return saved.Page(self.html, url=self.url)
        whole = self.html.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return saved.Page(whole.removeprefix("\ufeff").encode("utf-8-sig"), url=self.url)


GivenPage = str | os.PathLike[str] | bytes | Page
GivenPages = GivenPage | Iterable[GivenPage]


def wrong_type(name: str, wanted: str, given: object) -> UsageError:
    return UsageError(f"{name} must be {wanted}, not {type(given).__name__}")


def check_paths(**paths: object) -> None:
    for name, path in paths.items():
        if not isinstance(path, str | os.PathLike | None):
            raise wrong_type(name, "a path", path)


def one_page(page: GivenPage) -> Path | saved.Page:
    given = _checked(page)
    return given.load() if isinstance(given, Page) else Path(given)


def as_sources(pages: GivenPages) -> list[str | Source]:
    """Paths stay as they are. A page without a name is called by its address, or its position."""
    is_one = isinstance(pages, str | bytes | Mapping) or not isinstance(pages, Iterable)
    sources: list[str | Source] = []
    for number, page in enumerate([pages] if is_one else pages, 1):  # type: ignore[arg-type]
        if isinstance(given := _checked(page), Page):
            name = given.name or given.url or f"page-{number}"
            sources.append(Source(stem(name), name, given.load))
        else:
            sources.append(given)
    return sources


def in_order(pages: GivenPages) -> list[Source]:
    """Each page in its place, and those of a folder by name. Namesakes get their whole path."""
    found: list[tuple[Source, str]] = []
    for source in as_sources(pages):
        if isinstance(source, Source):
            found.append((source, source.origin))
            continue
        if not (held := [page for page in find_pages([source]) if isinstance(page, Source)]):
            raise UsageError(f"no HTML pages in {source}")
        is_page = Path(source).name == held[0].origin
        found += ((page, source if is_page else str(Path(source, page.origin))) for page in held)
    uses = Counter(page.origin for page, _ in found)
    return [
        Source(page.name, path, page.load) if uses[page.origin] > 1 else page
        for page, path in found
    ]


def _checked(page: object) -> str | Page:
    if isinstance(page, bytes | Page):
        return Page(page) if isinstance(page, bytes) else page
    if not isinstance(page, str | os.PathLike):
        raise wrong_type("a page", "a path, bytes or api.Page(html)", page)
    if "<" in (path := os.fspath(page)) and not os.path.lexists(path):
        raise UsageError("a str is the path of a file; give HTML as api.Page(html)")
    return str(path)
