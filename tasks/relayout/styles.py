"""The style sheets of the page that lends its design, without any of its content."""

import re
from zlib import crc32

from ..layout.css.syntax import STRING, unescape, until, without_comments
from ..read.sheets import IMPORTED, is_style, resolve
from ..tree import Node
from .privacy import Privacy
from .scan import html_nodes
from .urls import OTHER_FOLDER, address

_STEP = re.compile(rf"({until('{};')})([{{}};]|\Z)", re.DOTALL)
_TEXT = re.compile(rf"url\(\s*({STRING}|[^)]*)\s*\)?|({STRING})", re.IGNORECASE)
_NAME = re.compile(r"(?<=[.#])[^\W\d][\w-]*")
# These run code, load a picture, pull a box over its neighbour or take its text out of sight.
_DROPPED = re.compile(
    r".*(?:behavior|binding)\s*:.*|.*(?:expression|image-set)\(.*|(?:mso-|min-height).*"
    r"|margin(?:-top|-bottom|-block.*)?\s*:\s*-.*|text-indent\s*:\s*-\d{3}.*"
    r"|(?:font-size|line-height|(?:max-)?width)\s*:\s*(?:0[a-z]*|1px)\s*(?:!.*)?",
    re.IGNORECASE | re.DOTALL,
)
_MOST_IMPORTS = 100


class Styles:
    """Saved sheets are copied in, so that they apply wherever the result is saved."""

    def __init__(self, dom: Node, privacy: Privacy) -> None:
        self._privacy, self._imported = privacy, dict(list(dom.attrs.items())[:_MOST_IMPORTS])
        nodes = [node for node in html_nodes(dom) if node.tag == "style" or is_style(node.attrs)]
        self.complete = all(node.val or node.tag == "style" for node in nodes)
        """Every sheet is at hand, so a name that none of them uses has no effect."""
        self.sheets: list[Node] = []
        for node in nodes:
            href, media = node.attrs.get("href", ""), node.attrs.get("media", "")
            if node.text():
                self._add(node.text(), href, media)
            elif link := self._address(href, ""):
                attrs = {"rel": "stylesheet", "href": link, "media": media or "all"}
                self.sheets.append(Node("link", "", [], attrs))
        self.words = set(re.findall(r"[\w-]+", " ".join(sheet.val for sheet in self.sheets)))

    def alias(self, name: str) -> str:
        """A class or an id, changed if it tells whose page this was. A sheet that is not at hand
        cannot be changed to match, so then it takes more than a hint."""
        telling = self._privacy.hints(name) if self.complete else self._privacy.tells(name)
        return f"n{crc32(name.encode()):x}" if telling else name

    def clean(self, css: str, href: str = "") -> str:
        """A `style` attribute, or the sheet at `href`. A saved import becomes an earlier sheet."""
        written = []
        for step, sign in _STEP.findall(re.sub("<!--|-->", "", without_comments(css))):
            text = step.strip()
            target = _TEXT.search(text) if text.lower().startswith("@import") else None
            if sign == "{":  # contrast is checked in the light scheme, so the dark one never holds
                text = re.sub(r"(color-scheme:\s*)dark", r"\1none", self._texts(text, href))
                written.append(_NAME.sub(lambda name: self.alias(name[0]), text) + " {")
            elif target and IMPORTED + (url := resolve(href, _value(target))) in self._imported:
                self._add(self._imported.pop(IMPORTED + url), url, text[target.end() :])
            elif text and not _DROPPED.fullmatch(unescape(text)):
                # The cascade reads only the shorthand, and must see a gradient.
                text = re.sub(r"(?s)^background-image(?=.*gradient)", "background", text)
                written.append(self._texts(text, href) + ";")
            written.append("}\n" * (sign == "}"))
        return "".join(written)

    def _add(self, sheet: str, href: str, media: str) -> None:
        css = self.clean(sheet, href).replace("</", "<\\/")
        self.sheets.append(Node("style", css, [], {"media": media} if media.strip() else {}))

    def _texts(self, text: str, href: str) -> str:
        """Only fonts and sheets keep their addresses. Generated text keeps signs, but no words."""
        name = re.split(r"[\s:\"']", text.lower())[0]

        def cleaned(found: re.Match[str]) -> str:
            value = _value(found)
            if name == "@import" or not found[2]:
                url = self._address(value, href) if name in ("@import", "src") else ""
                return f'url("{url}")' if url and not re.search(r'["\\]', url) else "none"
            telling = self._privacy.hints(value) or bool(re.search(r"@|\d{3}", value))
            telling = any(map(str.isalnum, value)) if name == "content" else telling
            return '""' if telling and "font" not in name else found[0]

        return _TEXT.sub(cleaned, text)

    def _address(self, url: str, href: str) -> str:
        """That of a link in the sheet at `href`."""
        url = url if url.startswith("data:") else resolve(href, url) * bool(url)
        telling = not url.startswith("data:") and self._privacy.tells(url)
        return "" if telling else address(url, OTHER_FOLDER, embedded=True)


def _value(found: re.Match[str]) -> str:
    return unescape((found[1] or found[2] or "").strip().strip("\"'"))
