"""Asking the user's reader: each question once, and of no more pages than the limit allows."""

import logging
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlsplit

from msgspec.structs import replace

from ..config.errors import PageError, UsageError
from ..config.settings import READER_KEY, READER_LIMIT, Rules, reader_key, reader_timeout
from ..config.topic import Topic
from ..tasks.reader import function
from ..tasks.reader.answers import Answers, answer
from ..tasks.reader.passages import MainText, main_text
from ..tasks.reader.quotations import BusyError, Quotations, as_quotations, occurrences
from .engine.codec import decode, encode, fingerprint
from .engine.record import Gap, Reading
from .engine.results import Pages
from .engine.run import Run
from .engine.step import Step
from .engine.store import Ref, StepStore, mark_used
from .engine.summary import count
from .engine.tracker import on_progress
from .given import wrong_type
from .hosting.loopback import is_local
from .relevance import Screening

if TYPE_CHECKING:
    from ..tasks.reader.endpoint import Endpoint

log = logging.getLogger("unrender")

GivenReader = function.Function | str
Steps = dict[str, Step]
Stages = dict[str, Pages[Any]]

NO_QUESTION = "The reader is asked nothing, as no concept has 'ask'"

READ = ["tokenize", "identify", "group"]
_GIVE_UP = 3  # pages in a row on which the endpoint fails
_TOLD = 25  # pages between two lines of progress


class Reader:
    """A function or an endpoint. Its `repr` is all that a flow run's parameters get of it."""

    def __init__(self, given: object, model: str | None = None, limit: int | None = None) -> None:
        if limit is not None and not (isinstance(limit, int) and limit >= 0):
            raise UsageError(f"the reader's limit must be a whole number of pages, not {limit!r}")
        self.limit = limit
        self._endpoint: Endpoint | None = None
        if isinstance(given, str) and "://" in given:
            self._endpoint = endpoint = _endpoint(given, model)
            self.name, self.where = endpoint.model, f"{endpoint.model} at {endpoint.url}"
            self.key = fingerprint([self.where, endpoint.instructions])
            return
        if isinstance(given, str) and (model or given.count(":") != 1):
            raise UsageError("a reader is MODULE:FUNCTION, or a URL from http with a model's name")
        if not (isinstance(given, str) or callable(given)):
            raise wrong_type("reader", "a function, 'MODULE:FUNCTION' or a URL", given)
        self._function = function.imported(given) if isinstance(given, str) else given
        self.name = self.where = given if isinstance(given, str) else function.name_of(given)
        self.key = fingerprint(function.identity(self._function))

    def __repr__(self) -> str:
        return self.where

    @property
    def tokens(self) -> int:
        return self._endpoint.tokens if self._endpoint else 0

    def __call__(self, lines: list[str], questions: dict[str, str]) -> Quotations:
        if self._endpoint:
            return self._endpoint(lines, questions)
        try:
            reply = self._function(list(lines), dict(questions))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise PageError(
                cause.replace(key, "[key]") if (key := reader_key()) else cause
            ) from error
        return as_quotations(reply, questions)


def load_reader(
    given: object, model: str | None, limit: int | None, rules: Rules = "full"
) -> Reader | None:
    if given is None and model:
        raise UsageError("a reader's model needs the reader's URL too")
    if given is not None and rules == "paper":
        raise UsageError("the paper's rules take no reader")
    return given if given is None or isinstance(given, Reader) else Reader(given, model, limit)


def _endpoint(url: str, model: str | None) -> "Endpoint":
    from ..tasks.reader.endpoint import Endpoint

    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not (is_valid and url.isprintable()):
        raise UsageError("the reader's URL is not valid; write one as http://localhost:11434/v1")
    if "@" in parts.netloc or parse_qs(parts.query).keys() - {"api-version"}:
        raise UsageError(f"the reader's URL is shown and logged, so put its key in {READER_KEY}")
    if not isinstance(model, str):
        raise UsageError("a reader's URL needs the name of its model: give --reader-model")
    return Endpoint(url, model, reader_key(), reader_timeout(), direct=is_local(url))


class Asking:
    """One run's questions. With a cache, each answer is kept as soon as it has come. Answers
    cost money, so no change to our code makes them stale."""

    def __init__(
        self,
        reader: Reader,
        questions: Mapping[str, str],
        cache: Path | None = None,
        reuse: bool = True,
    ) -> None:
        self.reader, self.questions, self.tally = reader, questions, Reading(reader.where)
        self.limit = READER_LIMIT if reader.limit is None else reader.limit
        self._store = StepStore(cache / "steps" / f"ask-{reader.key.hex()}") if cache else None
        self._index = self._store.index() if self._store and reuse else {}
        self._fresh, self._busy = dict[bytes, list[str]](), 0

    def missing(self, text: MainText) -> dict[str, bytes]:
        """The key of each question that has no answer yet."""
        keys = self._keys(text).items()
        return {
            name: key for name, key in keys if key not in self._fresh and key not in self._index
        }

    def ask(self, text: MainText) -> None:
        """Raises PageError if the page is left without its answers, and then keeps nothing."""
        if not (missing := self.missing(text)):
            return
        if self.tally.pages >= self.limit:
            self.tally.past_limit += 1
            raise PageError(f"not asked, as the reader's limit is {count(self.limit, 'page')}")
        try:
            found = self._quotations(text, {name: self.questions[name] for name in missing})
        except PageError as error:
            self.tally.failed += 1
            raise PageError(f"the reader failed: {error}") from error
        self._fresh |= {key: found[name] for name, key in missing.items()}
        if self._store:
            self._store.add((key, encode(found[name])) for name, key in missing.items())

    def _known(self, text: MainText) -> Quotations:
        found = {}
        for name, key in self._keys(text).items():
            if key in self._fresh:
                found[name] = self._fresh[key]
            elif isinstance(ref := self._index.get(key), Ref):
                mark_used([ref])
                found[name] = decode(ref.read(), list[str])
        return found

    def answers(self, text: MainText) -> Answers:
        """A question that is left unanswered has no value, as the rules would only guess one."""
        empty: Quotations = {name: [] for name in self.questions}
        return Answers(f"quoted by the reader {self.reader.name}", empty | self._known(text))

    def summary(self) -> str:
        tally = self.tally
        figures = {
            f"{tally.tokens:,} tokens": tally.tokens,
            f"{count(tally.discarded, 'answer')} discarded as no quotation": tally.discarded,
            f"no answer for {count(tally.failed, 'page')}": tally.failed,
            f"stopped at its limit with {tally.past_limit:,} to go": tally.past_limit,
        }
        asked = f"Asked {self.reader.name} about {count(tally.pages, 'page')}"
        return ", ".join([asked, *filter(figures.get, figures)])

    def _quotations(self, text: MainText, questions: dict[str, str]) -> Quotations:
        if self._busy >= _GIVE_UP:
            raise PageError(f"not asked, after it failed on {_GIVE_UP} pages in a row")
        self.tally.pages += 1
        try:
            found, self._busy = self.reader(text.passages(questions), questions), 0
        except BusyError:
            self._busy += 1
            raise
        finally:
            self.tally.tokens = self.reader.tokens
        if self.tally.pages % _TOLD == 0:
            log.info(self.summary())
        whole = "\n".join(text.lines)
        kept = {name: [one for one in found[name] if occurrences(one, whole)] for name in found}
        self.tally.discarded += sum(len(found[name]) - len(kept[name]) for name in found)
        return kept

    def _keys(self, text: MainText) -> dict[str, bytes]:
        page = fingerprint(text.lines)
        return {name: fingerprint([page, name, self.questions[name]]) for name in text.rankings}


def asked(
    run: Run, reader: Reader, steps: Steps, stages: Stages, topic: Topic, screening: Screening
) -> Stages:
    """The stages of a build, with the reader's answers on the pages that are on the topic."""
    if not topic.questions:
        run.say(NO_QUESTION)
        return stages
    ids = {id: None for id in stages["style"].corpus.ids.values() if screening.of(id).on_topic}
    found, _ = ask_pages(run, reader, steps, stages, ids, topic.questions)
    return answered(run, steps, stages, found, topic.questions)


def ask_pages(
    run: Run,
    reader: Reader,
    steps: Steps,
    stages: Stages,
    ids: Iterable[bytes],
    questions: Mapping[str, str],
) -> tuple[dict[bytes, Answers], dict[bytes, str]]:
    """The task `ask`, on these pages in this order. Returns their answers, and the cause for each
    page that lacks some, which the run's record lists as incomplete."""
    first, *others = (stages[name] for name in READ)
    texts = run.each(main_text, first.only(ids), *others, questions, *steps["group"].parts)
    started, causes = time.perf_counter(), dict[bytes, str]()
    asking = Asking(reader, questions, run.cache, run.tracker.reuse)
    waiting = {
        id: keys for id, text in texts.items() if (keys := (*asking.missing(text).values(),))
    }
    total = min(len(set(waiting.values())), asking.limit)

    def work() -> None:
        log.warning(f"Sending {count(total, 'page')} to {reader}")
        for id, text in texts.only(waiting).items():
            on_progress.get()("ask", asking.tally.pages, total)
            try:
                asking.ask(text)
            except PageError as error:
                causes[id] = str(error)

    key = fingerprint([reader.key, sorted(ref.digest for ref in texts.refs.values()), questions])
    task = run.tracker.task("ask", work, [texts.task], key, cached=not waiting)
    run.writers.append(task)
    run.tally("ask", asking.tally.pages, len(texts.refs) - len(waiting), started)
    run.say(asking.summary())
    run.record.reader = asking.tally
    run.record.incomplete += (
        Gap(page, causes[id]) for page, id in run.origins.values() if id in causes
    )
    return {id: asking.answers(text) for id, text in texts.items()}, causes


def answered(
    run: Run,
    steps: Steps,
    stages: Stages,
    found: Mapping[bytes, Answers],
    questions: Mapping[str, str],
) -> Stages:
    """The stages, with `group` and `consolidate` made again for the pages that have answers."""
    answers = run.given(stages["group"].corpus, found, Answers)
    read = (stages[name] for name in READ)
    spans = run.each(answer, *read, answers, questions, *steps["group"].parts)
    rule, names, shared, _ = steps["consolidate"]
    inputs = (spans if name == "group" else stages[name] for name in names)
    trees = run.each(rule, *inputs, *shared, name="consolidate-answers")
    made = {"group": spans, "consolidate": trees}
    return stages | {n: replace(new, refs=stages[n].refs | new.refs) for n, new in made.items()}
