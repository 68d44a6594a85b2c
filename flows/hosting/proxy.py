"""Prefect's clients reach this machine directly, whatever proxy is set.

Prefect has no setting for that, and makes its clients in threads of its own. `no_proxy` will not
do: it holds for the whole process, hides the system's proxy on macOS and Windows, and httpx still
fails on a kind of proxy that it does not know.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from .loopback import is_local


@cache
def bypass_for_loopback() -> None:
    from prefect.client.base import PrefectHttpxAsyncClient, PrefectHttpxSyncClient
    from prefect.events import clients

    for client in (PrefectHttpxAsyncClient, PrefectHttpxSyncClient):
        _wrap(client, "__init__", lambda *_, base_url="", **__: base_url, trust_env=False)
    _wrap(clients, "websocket_connect", lambda url, **_: url, proxy=None)


def _wrap(owner: object, name: str, url_in: Callable[..., object], **direct: object) -> None:
    """Add the `direct` arguments to those calls whose URL is of this machine."""
    original = getattr(owner, name)

    @wraps(original)
    def call(*arguments: object, **named: object) -> Any:
        local = is_local(str(url_in(*arguments, **named)))
        return original(*arguments, **(direct | named if local else named))

    setattr(owner, name, call)
