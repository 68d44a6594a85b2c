"""Trying the Prefect server that the user has configured, and its faults in one line each."""

import logging
import time
from http import HTTPStatus
from json import JSONDecodeError

import httpx

from ...config.errors import UnrenderError
from .launch import with_settings

log = logging.getLogger("unrender")

FAULTS = (httpx.HTTPError, JSONDecodeError)
"""What Prefect's client raises when a server is gone, refuses, or sends a web page."""

_BUSY = {408, 429, 502, 503, 504}
_LOG_IN = "set PREFECT_API_AUTH_STRING or PREFECT_API_KEY"


def answers(api: str) -> bool:
    """False, with a warning, if no server is there. One that does not let us in is an error."""
    try:
        response = _greet_patiently(api)
    except (httpx.TransportError, httpx.InvalidURL):
        log.warning(f"The Prefect server at {api} does not answer; going on without it.")
        return False
    except (ImportError, ValueError) as error:
        raise UnrenderError(f"cannot reach the Prefect server at {api}: {error}") from error
    target = httpx.URL(response.headers.get("location", ""))
    if response.is_redirect and not target.path.endswith("/hello"):  # Else it has only moved.
        page = response.url.join(target).copy_with(query=None)
        raise UnrenderError(f"the Prefect server at {api} sends us to log in at {page}: {_LOG_IN}")
    if response.is_success:
        response.json()  # A login page or a proxy's notice is no answer.
    elif _wants_login(response):
        response.raise_for_status()
    elif response.is_error:
        log.warning(
            f"The Prefect server at {api} answers {_status(response)}; going on without it."
        )
    return not response.is_error


def _greet_patiently(api: str) -> httpx.Response:
    """Prefect's own retries would also spend minutes on a host that is down."""
    from prefect.settings import get_current_settings

    for attempt in range(get_current_settings().client.max_retries):
        if (response := _greet()).status_code not in _BUSY:
            return response
        if not attempt:
            log.info(f"The Prefect server at {api} is busy ({_status(response)}); waiting.")
        asked = response.headers.get("retry-after", "")
        time.sleep(int(asked) if asked.isdecimal() else 2**attempt)
    return _greet()


def _greet() -> httpx.Response:
    from prefect.client.orchestration import get_client

    with (
        with_settings(client={"max_retries": 0}),
        get_client({"timeout": 10, "follow_redirects": False}, sync_client=True) as client,
    ):
        try:
            return client.hello()  # Unlike the health check, this asks for the password.
        except httpx.HTTPStatusError as error:
            return error.response


def explain(fault: httpx.HTTPError | JSONDecodeError) -> str:
    if isinstance(fault, JSONDecodeError):
        return (
            "the Prefect server sent a web page, perhaps to log in: check that PREFECT_API_URL is "
            f"the address of its API, and {_LOG_IN}"
        )
    if not isinstance(fault, httpx.HTTPStatusError):
        return f"the Prefect server stopped answering: {fault}"
    server, response = f"the Prefect server at {fault.request.url.netloc.decode()}", fault.response
    if _wants_login(response):
        return f"{server} wants authentication, or is another user's: {_LOG_IN}"
    is_json = "json" in response.headers.get("content-type", "")
    return f"{server} answered {_status(response)}{f': {response.text}' * is_json}"


def _wants_login(response: httpx.Response) -> bool:
    return response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


def _status(response: httpx.Response) -> str:
    return f"{response.status_code} {response.reason_phrase}".strip()
