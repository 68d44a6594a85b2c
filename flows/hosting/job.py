"""`@flow`: one declaration gives a job its Prefect flow, its form in the UI and its command.

    @flow
    def outline(sources: list[str], out: str, cache: str | None = None) -> Plan:
        ...                                      # refuse a wrong call
        return Plan(steps, Path(out), Resources(cache))

The function checks its arguments and returns its steps, so a wrong call never waits for a server.
Prefect takes seconds to import, and is left out until a job is run under it.
"""

import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...config.errors import UsageError
from ...config.settings import Resources
from ..engine.execute import execute
from ..engine.record import Record
from ..engine.run import Run
from ..engine.tracker import Tracker, waiting

if TYPE_CHECKING:
    from prefect import Flow


class Plan(NamedTuple):
    steps: Callable[[Run], object]
    out: Path | None
    """The folder for the files that the steps give to `run.write`."""
    resources: Resources


class Job:
    def __init__(self, declaration: Callable[..., Plan]) -> None:
        self.declaration, self.name = declaration, declaration.__name__
        self.__module__, self.__doc__ = declaration.__module__, declaration.__doc__

    def __reduce__(self) -> str:
        return self.name  # Prefect pickles a flow to run it in another process.

    def plan(self, *arguments: object, **named: object) -> Plan:
        return self.declaration(**self.bind(*arguments, **named))

    def here(self, *arguments: object, **named: object) -> Record:
        """Run with the cache, but without Prefect."""
        return self.carry_out(self.plan(*arguments, **named), Tracker())

    @waiting()
    def hosted(self, *arguments: object, **named: object) -> Record:
        """Run as a Prefect flow run, on a server that is found or started."""
        from .server import connect

        given = self.bind(*arguments, **named)
        plan = self.declaration(**given)
        with connect():
            from .flows import run_planned

            return run_planned(self, plan, given)

    def as_flow(self) -> "Flow[..., Record]":
        from .flows import as_flow

        return as_flow(self)

    def bind(self, *arguments: object, **named: object) -> dict[str, Any]:
        """The arguments by name, as their writer meant them."""
        signature = inspect.signature(self.declaration)
        given = {k: _meant(v) for k, v in signature.bind(*arguments, **named).arguments.items()}
        for name, value in given.items():
            if value in (None, []) and signature.parameters[name].default is signature.empty:
                raise UsageError(f"{name} is empty")
        return {name: value for name, value in given.items() if value is not None}

    def carry_out(self, plan: Plan, tracker: Tracker) -> Record:
        return execute(*plan, tracker, self.name)


flow = Job


def _meant(value: object) -> object:
    """A form has no shell to expand `~`, and keeps the space that was pasted with a path."""
    if isinstance(value, list | tuple):
        return [item for item in map(_meant, value) if item is not None]
    if not isinstance(value, str | os.PathLike):
        return value
    text = os.fspath(value)
    if text != text.strip() and os.path.lexists(text):
        return text
    return os.path.expanduser(text.strip()) or None  # noqa: PTH111
