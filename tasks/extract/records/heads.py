"""The lines that may name a record, as against those that describe one."""

from collections.abc import Mapping, Sequence

from ....config.parts import Role
from ...layout.features import first_run
from ..document import Document
from ..mention import Mentions

_LONGEST_HEAD = 170
_MOST_WORDS = 6  # of a token that is no clause


class Heads:
    """Each list has an item for every line of the page."""

    def __init__(
        self,
        document: Document,
        mentions: Mentions,
        roles: Mapping[str, Role],
        fields: Sequence[str],
    ) -> None:
        self.typed = {name: roles[name].type for name in fields if roles[name].type}
        self.shown: list[frozenset[str]] = []
        """The fields that a head has an instance, a pattern or the type of."""
        self.is_head: list[bool] = []
        for line, tokens, own in zip(document.lines, document.tokens, mentions.lines, strict=True):
            text = line.text
            clauses = (t.start for t in tokens if text.count(" ", t.start, t.end) > _MOST_WORDS)
            end = next(clauses, len(text)) if line.prose else len(text)
            names = {
                one.concept
                for one in own
                if one.start < end and one.concept in fields and one.term != one.concept
            }
            types = {token.type for token in tokens if token.type and token.start < end}
            names.update(name for name, type in self.typed.items() if type in types)
            is_plain = not (line.prose or line.bullet or len(text) > _LONGEST_HEAD)
            is_short = len(text) < _LONGEST_HEAD / 4 and not line.prose
            is_head = (
                is_plain or line.level or first_run(line).style.bold or len(names) > (not is_short)
            )
            self.is_head.append(bool(is_head))
            self.shown.append(frozenset(names if is_head else ()))
        somewhere = set[str]().union(*self.shown)
        self.fields = [name for name in fields if name in self.typed or name in somewhere]
        """Those that a line could show."""
