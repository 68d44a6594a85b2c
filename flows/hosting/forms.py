"""What Prefect's forms need so that a schedule overrides only what was typed into its dialog."""

from collections.abc import Mapping
from typing import Any

from prefect import get_client
from prefect.context import FlowRunContext


def plain_field(schema: dict[str, Any]) -> dict[str, Any]:
    """A parameter `X | None` as a field for X that may stay empty, or the dialog would store null.

    Prefect takes null from callers all the same, since the field has no default.
    """
    match schema.get("anyOf"):
        case [dict() as kind, {"type": "null"}]:
            return kind | {k: v for k, v in schema.items() if k not in ("anyOf", "default")}
    return schema


def with_saved_defaults(given: dict[str, Any]) -> dict[str, Any]:
    """A scheduled run's arguments, with the deployment's wherever the schedule has no value.

    Prefect lets a null replace a saved default, and one threshold replace them all.
    """
    context = FlowRunContext.get()
    if not (context and (run := context.flow_run) and run.auto_scheduled and run.deployment_id):
        return given
    with get_client(sync_client=True) as client:
        merged = overridden(client.read_deployment(run.deployment_id).parameters, run.parameters)
        if merged == run.parameters:
            return given
        client.update_flow_run(run.id, parameters=merged)  # The UI is to show what is used.
    assert context.flow
    return context.flow.validate_parameters(merged)


def overridden(saved: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(saved)
    for name, value in overrides.items():
        if isinstance(value, dict) and isinstance(saved.get(name), dict):
            merged[name] = overridden(saved[name], value)
        elif value not in (None, []):
            merged[name] = value
    return merged
