"""The application's HTTP interface. Every request needs the token."""

import secrets
from collections.abc import Callable
from typing import Annotated, Any

import uvicorn
from msgspec import DecodeError, Meta, Raw, Struct, convert, json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from ...config.errors import UnrenderError
from ...tasks.corrections.edit import UserEdit
from ...tasks.review.report import application
from ..hosting.loopback import App, web_server
from .session import Session, TopicEdit

_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# WebKit calls none of our listeners in a frame whose sandbox forbids scripts. So it is
# `default-src` that forbids the page's own.
_POLICY = (
    "sandbox allow-same-origin allow-scripts; default-src 'none'; style-src 'unsafe-inline'; "
    "img-src data:; font-src data:; form-action 'none'; base-uri 'none'"
)
_SANDBOX = {"Content-Security-Policy": _POLICY}


class _Query(Struct):
    page: str = ""
    version: str = ""
    concept: str = ""
    start: Annotated[int, Meta(ge=0)] = 0
    stop: Annotated[int, Meta(ge=0)] = 0
    quirks: bool = False


class _Undo(Struct):
    revision: str
    redo: bool = False


class _Thresholds(Struct):
    support: float
    ratio: float


class _Mark(Struct):
    on_topic: bool


def _app(session: Session, token: str) -> App:
    def route(path: str, handle: Callable[..., object], body: Any = None) -> Route:
        """`handle` takes the query, and for a POST a body of that type."""

        async def endpoint(request: Request) -> Response:
            given = request.query_params.get("token", "")
            if not secrets.compare_digest(given.encode(), token.encode()):
                return _refusal("Open the address that `unrender review` printed.", 403)
            try:
                arguments = [convert(dict(request.query_params), _Query, strict=False)]
                arguments += [json.decode(await request.body(), type=body)] if body else []
                response = _response(
                    await run_in_threadpool(session.with_cache, lambda: handle(*arguments))
                )
            except (UnrenderError, DecodeError, OSError) as error:
                response = _refusal(str(error), 400)
            response.headers.update(_HEADERS)
            return response

        return Route(path, endpoint, methods=["POST" if body else "GET"])

    pages = session.corrector
    routes = [
        route("/", lambda _: HTMLResponse(application())),
        route("/frame", lambda q: HTMLResponse("<!doctype html>" * (not q.quirks), 200, _SANDBOX)),
        route("/state", lambda q: session.state(q.page)),
        route("/results", lambda _: session.results()),
        route("/overview", lambda _: Raw(session.edition.built.overview.load())),
        route("/page", lambda q: pages.view(q.page)),
        route("/styled", lambda q: pages.styled(q.page)),
        route("/column", lambda q: session.column(q.concept, q.start, q.stop)),
        route("/edit", lambda q, edit: pages.edit(q.page, q.version, edit), UserEdit),
        route("/undo", lambda q, undo: session.revert(q.page, undo.revision, undo.redo), _Undo),
        route("/discard", lambda q, _: pages.discard(q.page), dict),
        route("/mark", lambda q, mark: session.mark(q.page, mark.on_topic), _Mark),
        route("/topic", lambda q, edit: session.edit_topic(q.page, edit), TopicEdit),
        route(
            "/thresholds", lambda _, t: session.apply_thresholds(t.support, t.ratio), _Thresholds
        ),
        route("/train", lambda *_: session.train(), dict),
    ]
    return Starlette(routes=routes)


def server(session: Session, token: str) -> uvicorn.Server:
    return web_server(_app(session, token), log_level="warning", lifespan="off", ws="none")


def _refusal(cause: str, status: int) -> Response:
    """It may be the answer to a frame, which is then filled with a page all the same."""
    return PlainTextResponse(cause, status, _SANDBOX)


def _response(answer: object) -> Response:
    if isinstance(answer, Response):
        return answer
    return Response(json.encode(answer), media_type="application/json")
