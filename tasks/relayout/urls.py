"""The addresses that a result may hold, and how relative ones follow it to where it is saved."""

import posixpath
import re
from html import escape
from urllib.parse import quote, urljoin

# Results are cached by content, so until one is saved a relative address starts with a stand-in
# for its folder. Neither HTML nor CSS can hold a NUL once it is parsed.
PAGE_FOLDER, OTHER_FOLDER = "\0p", "\0o"

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.IGNORECASE)
_INERT = frozenset("http https ftp mailto tel sms callto skype xmpp news telnet irc geo".split())
_DATA = re.compile(r"data:(?:image/|font/|application/(?:x-)?font)", re.IGNORECASE)
_RELATIVE = re.compile("(\0[po])((?:\\.\\.?/)*)")


def address(url: str, base: str, embedded: bool = False) -> str:
    """The address from a page at `base`, or nothing if following it could run a script."""
    url = re.sub(r"[\x00-\x1f]", "", url).strip()
    if not url or url.startswith("#") or (embedded and _DATA.match(url)):
        return url
    if scheme := _SCHEME.match(url):
        return url if scheme[1].lower() in _INERT else ""
    if not base.startswith("\0"):
        try:
            return urljoin(base, url)
        except ValueError:
            return ""
    if url.startswith("/"):
        return f"https:{url}" if url.startswith("//") else url
    return base[: max(base.rfind("/") + 1, len(PAGE_FOLDER))] + url


def locate(html: str, page_folder: str, other_folder: str) -> str:
    """Fill in the two pages' folders, as seen from the folder that the result is saved in."""
    folders = {PAGE_FOLDER: page_folder, OTHER_FOLDER: other_folder}

    def prefix(found: re.Match[str]) -> str:
        folder = posixpath.normpath(posixpath.join(folders[found[1]], found[2]))
        return "" if folder == "." else escape(quote(folder, errors="surrogateescape")) + "/"

    return _RELATIVE.sub(prefix, html)
