"""A page's text by html5lib alone, for tests of what the product's own reader must keep."""

import html5lib

UNSEEN = {"head", "script", "style", "template", "iframe", "noembed", "noframes"}
INLINE = {"a", "abbr", "b", "big", "cite", "code", "em", "font", "i", "s", "small", "span"}
INLINE |= {"strong", "sub", "sup", "time", "tt", "u"}


def shown_text(html):
    """With a space wherever an element breaks a word."""
    return "".join(_texts(html5lib.parse(html, namespaceHTMLElements=False)))


def _texts(element):
    if isinstance(element.tag, str) and element.tag not in UNSEEN:  # A comment's is a function.
        gap = "" if element.tag in INLINE else " "
        yield gap + (element.text or "")
        for child in element:
            yield from _texts(child)
            yield child.tail or ""
        yield gap
