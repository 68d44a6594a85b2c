"""A page as it was saved."""

from msgspec import Struct


class Page(Struct, frozen=True):
    """All that decides a page's conversion. Its name and place do not, so they are not here."""

    data: bytes
    content_type: str | None = None
    """The Content-Type that a crawler saved with the page, for its charset."""
    url: str | None = None
    sheets: dict[str, bytes] = {}
    """Style sheets saved beside the page, by the `href` that links to each."""
    frames: dict[str, "Page"] = {}
    """The documents saved for its frames, by the `src` of each."""
    warnings: tuple[str, ...] = ()
    """What is known to be missing from the saved page."""
