"""What a search for pages finds, and how a file's name tells what it is."""

import mimetypes
import re
from collections.abc import Callable, Container, Iterable
from typing import NoReturn

from msgspec import Struct

from ...config.errors import PageError
from .page import Page


class Source(Struct, frozen=True):
    """A page that is found but not yet read."""

    name: str
    """Unique, and safe below an output folder: `a/b` for a/b.html. Append endings to it."""
    origin: str
    """What messages call the page: `a/b.html`."""
    load: Callable[[], Page]
    """Raises PageError. Call it in any order, but in the process that found the page."""


class Skipped(Struct, frozen=True):
    """A file or folder that holds no page to convert."""

    origin: str
    reason: str


Found = Source | Skipped


class Member(Struct, frozen=True):
    """A file or record in an archive."""

    path: str
    read: Callable[[], Page]
    """Good until the next member is asked for. PageError refuses this member alone."""
    content_type: str | None = None


class ArchiveError(Exception):
    """The rest of an archive cannot be read."""


PAGE_ENDING = re.compile(r"\.(?:[xs]?html?|xht|mht(?:ml)?)(?:\.gz)?$", re.IGNORECASE)
ARCHIVE_ENDING = re.compile(
    r"\.(?:zip|wacz|t(?:gz|bz2?|xz|zst)|(?:tar|warc)(?:\.(?:gz|bz2|xz|zst))?)$", re.IGNORECASE
)
NOT_A_PAGE = "not a page"
SNIFFED_BYTES = 1024

_OTHER_ENDING = re.compile(r"(?:~|\.(?:bak|orig|tmp|swp|md|part|crdownload))$", re.IGNORECASE)
_KNOWN_TYPES = mimetypes.MimeTypes()  # Python's own table, not the machine's
# What a server's script sent is saved under the script's name, and may be of any type.
_SCRIPT_ENDING = re.compile(
    r"\.(?:php\d?|phtml|as[hp]x?|jspx?|jsf|cfml?|cgi|pl|do|action)(?:[?@][^/]*)?$", re.IGNORECASE
)
_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^>]*>\s*)*?<(?:!doctype\s+html|html|head|body|title)[\s>]"
    rb"|[^<]*^content-type:\s*text/html",
    re.IGNORECASE | re.MULTILINE,
)
# What browsers in several languages call the folder that "Save page" puts beside the page.
_SAVED_PARTS = re.compile(
    r"(.+)[._-](?:files?|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|filer|pliki)",
    re.IGNORECASE,
)


def is_page(path: str, start: Callable[[], bytes]) -> bool:
    """By its ending, or else by its first bytes: crawlers save `index.php?id=7` and `about`."""
    if PAGE_ENDING.search(path):
        return True
    if _OTHER_ENDING.search(path):
        return False
    if not _SCRIPT_ENDING.search(path) and _KNOWN_TYPES.guess_type(f"/{path}")[0]:
        return False
    return bool(_HTML_START.match(start()))


def set_aside(path: str, pages: Container[str]) -> str | None:
    """Why a file or folder is passed over, if it is, given the stems of the pages beside it."""
    name = path.rpartition("/")[2]
    if name.startswith("."):
        return "hidden"
    if name == "__MACOSX":
        return "macOS metadata"
    if (saved := _SAVED_PARTS.fullmatch(path)) and saved[1] in pages:
        return "parts of a saved page"
    return None


def stem(path: str) -> str:
    return PAGE_ENDING.sub("", path)


def page_stems(paths: Iterable[str]) -> set[str]:
    return {stem(path) for path in paths if PAGE_ENDING.search(path)}


def refused(path: str, cause: str) -> Source:
    """Stands for pages that cannot be reached, so that they are reported as any bad page is."""

    def load() -> NoReturn:
        raise PageError(cause)

    return Source(stem(path), path, load)
