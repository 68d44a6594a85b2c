"""The tokenization rule (Chung et al., section 2.3.1)."""

import re
from collections.abc import Iterator

from ..text.values import values
from ..tree import TEXT_NODE, Node
from .sentences import sentences

TOKEN = "#token"

# The attribute in which a token keeps the delimiter that followed it.
AFTER = "after"


def tokenize(dom: Node, delimiters: tuple[str, ...]) -> Node:
    """Replace each text node, or topic sentence, by its tokens.

        p                                   p
        └ "Elm College, BA; 1999"    ->     ├ TOKEN "Elm College"
                                            ├ TOKEN "BA"
                                            └ TOKEN "1999"

    Departure: a delimiter does not cut a number, date or URL. The paper lists `/` as a
    delimiter, yet keeps "GPA 3.8/4.0" whole in its example.
    """
    choice = "|".join(map(re.escape, sorted(delimiters, key=len, reverse=True))) or "(?!)"
    return _tokenize(sentences(dom), re.compile(rf" ?(?:(?:{choice}) ?)+"))


def _tokenize(node: Node, delimiter: re.Pattern[str]) -> Node:
    children: list[Node] = []
    for child in node.children:
        if child.tag == TEXT_NODE:
            children += _tokens(" ".join(child.val.split()), delimiter)
        else:
            children.append(_tokenize(child, delimiter))
    return Node(node.tag, "", children)


def _tokens(sentence: str, delimiter: re.Pattern[str]) -> Iterator[Node]:
    start = 0
    for cut in _cuts(sentence, delimiter):
        if start < cut.start():
            yield Node(TOKEN, sentence[start : cut.start()], [], {AFTER: cut.group()})
        start = cut.end()
    if start < len(sentence):
        yield Node(TOKEN, sentence[start:])


def _cuts(sentence: str, delimiter: re.Pattern[str]) -> Iterator[re.Match[str]]:
    if not (cuts := list(delimiter.finditer(sentence))):
        return
    in_value = {i for value in values(sentence) for i in range(value.start, value.end)}
    for cut in cuts:
        around = sentence[cut.start() - 1 : cut.end() + 1]
        in_number = len(around) == 3 and around[::2].isdigit() and cut.group() != ";"
        if not in_number and cut.start() not in in_value:
            yield cut
