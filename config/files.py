"""What the readers of hand-written files share."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from w3lib.encoding import html_encoding, to_unicode

from .errors import UsageError

# A few accents are too little to tell one code page from another. This asks for Windows-1252.
_WESTERN = "https://example.uk"


def read_text(path: Path) -> str:
    """The text of a file as editors and spreadsheets save it, with plain line ends."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    # The file is no HTML, so a tag that it mentions declares nothing.
    encoding = html_encoding(None, data.replace(b"<", b" "), url=_WESTERN)
    text = (
        to_unicode(data, encoding).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    )
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise UsageError(
            f"{path}, line {line}: this is not text; save the file again as UTF-8 text"
        )
    return text


def one_of(name: str, names: Iterable[str], what: str) -> str:
    """The listed spelling of a name that may be typed in another case."""
    spellings = {known.casefold(): known for known in names}
    if name.casefold() in spellings:
        return spellings[name.casefold()]
    if close := get_close_matches(name.casefold(), spellings, n=1):
        raise ValueError(f"unknown {what} {name!r}; did you mean {spellings[close[0]]!r}?")
    raise ValueError(f"unknown {what} {name!r}; use one of {', '.join(spellings.values())}")
