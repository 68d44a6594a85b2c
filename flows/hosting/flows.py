"""Jobs as Prefect flows."""

import inspect
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from prefect import Flow, get_run_logger
from prefect.settings import get_current_settings
from pydantic_core import to_jsonable_python

from ...config.errors import UnrenderError
from ...config.settings import cache_folder
from ...config.topic import Topic
from ..engine.record import Record
from ..engine.summary import problems, summarize
from .forms import with_saved_defaults
from .job import Job, Plan
from .loopback import is_closed
from .proxy import bypass_for_loopback
from .remote import FAULTS, explain
from .tasks import PrefectTracker

log = logging.getLogger("unrender")

bypass_for_loopback()  # A deployment's run has a process of its own, which starts here.

ENTRY_POINTS = "unrender.flows.deployments"
RECORDED = 100  # items of a list that the server is told of; it takes 512 KB for all parameters


class EveryPageRefusedError(UnrenderError):
    """Fails the flow run. Commands and the API report the pages, as they do other refusals."""


class _JobFlow(Flow[..., Record]):
    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """Prefect's own would import FastAPI, which takes longer than a small rebuild."""
        return {k: to_jsonable_python(_abridged(v), fallback=repr) for k, v in parameters.items()}


def as_flow(job: Job) -> Flow[..., Record]:
    """For deployments, and for calls from the user's own flows."""

    def body(**given: object) -> Record:
        given = job.bind(**with_saved_defaults(given))
        return _tracked(job, job.declaration(**given), given, [])

    return _declared(job, body)


def run_planned(job: Job, plan: Plan, given: dict[str, Any]) -> Record:
    """A flow run of a plan that is checked already. Work that is done outlasts the server."""
    done: list[Record] = []
    flow = _declared(job, lambda **_: _tracked(job, plan, given, done), validate=False)
    try:
        with suppress(EveryPageRefusedError):
            flow(**given)
    except FAULTS as fault:
        if not done:
            raise
        if not is_closed(get_current_settings().api.url or ""):  # The tracker has told of that.
            log.warning(f"The run is done, but not recorded whole: {explain(fault)}")
    if ui := get_current_settings().ui_url:
        log.info(f"Prefect UI: {ui}")
    return done[0]


def _declared(job: Job, body: Callable[..., Record], validate: bool = True) -> Flow[..., Record]:
    """A flow with the job's name, parameters and docstring, from which Prefect makes its form."""
    signature = inspect.signature(job.declaration).replace(return_annotation=Record)

    def run(*arguments: object, **named: object) -> Record:
        return body(**signature.bind(*arguments, **named).arguments)

    run.__module__, run.__doc__ = ENTRY_POINTS, job.declaration.__doc__
    run.__name__ = run.__qualname__ = job.name
    run.__annotations__ = job.declaration.__annotations__ | {"return": Record}
    run.__signature__ = signature  # type: ignore[attr-defined]
    return _JobFlow(run, name=job.name, persist_result=False, validate_parameters=validate)


def _tracked(job: Job, plan: Plan, given: dict[str, Any], done: list[Record]) -> Record:
    with PrefectTracker(cache_folder(plan.resources.cache)) as tracker:
        done.append(record := job.carry_out(plan, tracker))
    out, lines = Path(given["out"]).absolute(), [*summarize(record), *problems(record)]
    if record.all_refused:
        get_run_logger().error("\n".join(lines))
        raise EveryPageRefusedError(f"every page was refused, so {out} is left as it was")
    get_run_logger().info("\n".join([*lines, f"Wrote {out}"]))
    return record


def _abridged(value: object) -> object:
    if isinstance(value, Topic):
        return f"<Topic {value.name}>"
    if isinstance(value, list) and len(value) > RECORDED:
        return [*value[:RECORDED], f"... and {len(value) - RECORDED:,} more"]
    return value
