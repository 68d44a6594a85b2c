"""Pages to concept trees in this process, with the answers of a reader if there is one."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..config.errors import PageError
from ..config.settings import Rules, cache_folder
from ..config.topic import Topic
from ..tasks.read.found import Source
from ..tasks.read.page import Page
from ..tasks.read.parse import Parser
from ..tasks.reader.answers import answer
from ..tasks.reader.passages import main_text
from ..tasks.tree import Node
from .apply import apply
from .engine.summary import count
from .model import Model
from .reader import NO_QUESTION, READ, Asking, Reader
from .rules import conversion

log = logging.getLogger("unrender")


class Converter:
    def __init__(
        self,
        topic: Topic,
        rules: Rules,
        parser: Parser,
        model: Model,
        reader: Reader | None,
        cache: str | Path | None = None,
    ) -> None:
        self._steps, self._asking = conversion(topic, rules, parser, model), None
        if reader and topic.questions:
            self._asking = Asking(reader, topic.questions, cache_folder(cache) if cache else None)
        elif reader:
            log.warning(NO_QUESTION)

    def whole(self, page: Path | Page) -> Node:
        """Raises PageError if the reader fails, as a tree cannot say so."""
        if self._asking:
            log.info(f"Sending 1 page to {self._asking.reader}")
        tree, error = self._convert(page, "page")
        if error:
            raise error
        if self._asking:
            log.info(self._asking.summary())
        return tree

    def each(self, sources: Sequence[Source]) -> Iterator[tuple[str, Node | None, str | None]]:
        """Each page's name, its tree unless it is refused, and what went wrong."""
        if asking := self._asking:
            log.warning(
                f"Sending up to {count(min(len(sources), asking.limit), 'page')} to {asking.reader}"
            )
        for source in sources:
            try:
                tree, error = self._convert(source.load(), source.origin)
            except PageError as refusal:
                log.warning(f"Refused {source.origin}: {refusal}")
                yield source.origin, None, str(refusal)
            else:
                yield source.origin, tree, str(error) if error else None
        if asking:
            log.warning(asking.summary())

    def _convert(self, page: Path | Page, name: str) -> tuple[Node, PageError | None]:
        found, error = apply(self._steps, page, name), None
        if not (asking := self._asking):
            return found["consolidate"], None
        document, mentions, ruled = (found[name] for name in READ)
        parts: tuple[Any, ...] = asking.questions, *self._steps["group"].parts
        text = main_text(document, mentions, ruled, *parts)
        try:
            asking.ask(text)
        except PageError as failure:
            error = failure
        found["group"] = answer(document, mentions, ruled, asking.answers(text), *parts)
        rule, inputs, shared, _ = self._steps["consolidate"]
        return rule(*(found[name] for name in inputs), *shared), error
