"""A runner for our deployments that leaves alone whatever the user has saved on them."""

import logging
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from uuid import UUID

from prefect import get_client
from prefect.client.orchestration import PrefectClient
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound, PrefectHTTPStatusError
from prefect.runner import Runner

from .forms import plain_field

log = logging.getLogger("unrender")


class KeepingRunner(Runner):
    async def aadd_deployment(self, deployment: RunnerDeployment) -> UUID:
        deployment.__class__ = _Kept  # Prefect makes the object, and offers no other way in.
        return await super().aadd_deployment(deployment)


class _Kept(RunnerDeployment):
    async def aapply(self, *_: object, **__: object) -> UUID:
        """Prefect's own resets each field that it is not given. We set only those of the code."""
        form = self._parameter_openapi_schema
        form.properties = {name: plain_field(field) for name, field in form.properties.items()}
        async with get_client() as client:
            try:
                saved = await client.read_deployment_by_name(self.full_name)
            except ObjectNotFound:
                return await super().aapply()
            await _drop_missed_runs(client, saved.id)
            code = DeploymentUpdate(
                version=self.version,
                entrypoint=self.entrypoint,
                parameter_openapi_schema=form.model_dump(exclude_unset=True),
                # One with no version of ours was paused by its runner's end, not by the user.
                paused=saved.paused and (saved.version or "").startswith("unrender"),
            )
            await self._update_even_if_unfit(client, saved.id, code)
        return saved.id

    async def _update_even_if_unfit(
        self, client: PrefectClient, saved: UUID, code: DeploymentUpdate
    ) -> None:
        """Prefect refuses a schema that the saved parameters do not fit."""
        try:
            await client.update_deployment(saved, code)
        except PrefectHTTPStatusError as error:
            if error.response.status_code != HTTPStatus.CONFLICT:
                raise
            log.warning(
                f"Edit the saved parameters of {self.full_name}, and turn 'Enforce Parameter "
                f"Schema' on again. {error.response.json()['detail']}"
            )
            code.enforce_parameter_schema = False
            await client.update_deployment(saved, code)


async def _drop_missed_runs(client: PrefectClient, deployment: UUID) -> None:
    """Those whose time passed while we were away would all start at once."""
    scheduled = FlowRunFilter.model_validate(
        {
            "deployment_id": {"any_": [deployment]},
            "tags": {"all_": ["auto-scheduled"]},
            "state": {"type": {"any_": ["SCHEDULED"]}},
            "expected_start_time": {"before_": datetime.now(UTC)},
        }
    )
    while runs := await client.read_flow_runs(flow_run_filter=scheduled):  # a page at a time
        for run in runs:
            with suppress(ObjectNotFound):
                await client.delete_flow_run(run.id)
