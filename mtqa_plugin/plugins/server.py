"""The web server: its routes, its limits, and what it says when a request fails."""

import asyncio
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import parse_qsl

import uvicorn
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from mtqa_plugin.errors import MtqaError
from mtqa_plugin.limits import (
    MAX_REQUEST_BYTES,
    MAX_REQUESTS_AT_ONCE,
    MAX_UPLOAD_SECONDS,
    MEBIBYTE,
    truncated,
)
from mtqa_plugin.plugins import json_route, languagetool, root_page
from mtqa_plugin.plugins.access import admitted_path
from mtqa_plugin.plugins.live import LiveChecker, Refusal, failure_of

MOST_FIELDS = 100
STOP_WITHIN_SECONDS = 3
# Replies hold users' text, and with Okapi the address does too.
HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}
HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


class Application:
    """The ASGI application. `log` hears of the server's own failures, and never a request's text."""

    def __init__(self, live: LiveChecker, token: str, log: Callable[[str], None]):
        self._live, self._token, self._log = live, token, log
        self._under_way = 0
        self._threads = ThreadPoolExecutor(MAX_REQUESTS_AT_ONCE)
        either = ["GET", "POST"]
        self._routes = Starlette(
            routes=[
                Route("/", self._root_page),
                Route("/v2/check", self._languagetool, methods=either),
                Route("/v2/languages", lambda request: reply(languagetool.languages()), methods=either),
                Route(json_route.PATH, self._json_route, methods=["POST"]),
                Route("/openapi.json", lambda request: reply(json_route.openapi())),
            ],
            exception_handlers={HTTPException: self._no_route},  # type: ignore[dict-item]
        )
        self._routes.router.redirect_slashes = False  # The new address would lack the token.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            path = admitted_path(scope["path"], Headers(scope=scope), self._token)
        except Refusal as refusal:
            await refused(refusal)(scope, receive, send)
        else:
            await self._routes({**scope, "path": path}, receive, send)

    def _root_page(self, request: Request) -> Response:
        page, policy = root_page.render(self._live.settings, bool(self._token))
        return HTMLResponse(page, headers=HEADERS | {"Content-Security-Policy": policy})

    async def _languagetool(self, request: Request) -> Response:
        def answer(body: bytes) -> dict[str, Any]:
            fields = fields_of(request.scope["query_string"]) | fields_of(body)
            return languagetool.check(self._live, fields, request.headers.get("user-agent", ""))

        return await self._work(request, answer)

    async def _json_route(self, request: Request) -> Response:
        return await self._work(request, lambda body: json_route.check(self._live, body))

    async def _no_route(self, request: Request, error: HTTPException) -> Response:
        advice = f"{error.detail.lower()}; call /v2/check, or post to {json_route.PATH}"
        return reply({"error": advice}, error.status_code, **(error.headers or {}))

    async def _work(self, request: Request, answer: Callable[[bytes], object]) -> Response:
        if self._under_way >= MAX_REQUESTS_AT_ONCE:
            return refused(Refusal(f"{MAX_REQUESTS_AT_ONCE} requests are under way; try again shortly", 503))
        self._under_way += 1
        try:
            body = await body_of(request)
            return await asyncio.wrap_future(self._threads.submit(lambda: reply(answer(body))))
        except Exception as error:
            return refused(self._as_refusal(error))
        finally:
            self._under_way -= 1

    def _as_refusal(self, error: Exception) -> Refusal:
        if isinstance(error, Refusal):
            return error
        if isinstance(error, ValidationError):
            first = error.errors(include_input=False)[0]
            place = truncated(".".join(map(str, first["loc"])), 100)
            return Refusal(": ".join(filter(None, [place, first["msg"]])))
        if isinstance(error, MtqaError) and error.path:
            self._log(str(error))
            return Refusal("a termbase or model cannot be read; the server's window says why", 503)
        self._log(failure := failure_of(error))
        return Refusal(failure, 500)


def reply(content: object, status: int = 200, **headers: str) -> Response:
    return JSONResponse(content, status, HEADERS | HEADERS_BY_STATUS.get(status, {}) | headers)


def refused(refusal: Refusal) -> Response:
    return reply({"error": str(refusal)}, refusal.status)


async def body_of(request: Request) -> bytes:
    too_large = Refusal(f"a request has at most {MAX_REQUEST_BYTES // MEBIBYTE} MiB; send it in parts", 413)
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(MAX_UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_REQUEST_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect) as error:
        raise Refusal(f"the request did not arrive within {MAX_UPLOAD_SECONDS} seconds", 408) from error
    return bytes(body)


def fields_of(form: bytes) -> dict[str, str]:
    try:
        return dict(parse_qsl(form.decode(), True, errors="strict", max_num_fields=MOST_FIELDS))
    except ValueError as error:
        raise Refusal(f"send at most {MOST_FIELDS} fields, form-encoded in UTF-8") from error


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise MtqaError(f"cannot listen on {host}, port {port}: {cause}; --port N picks another") from error
    # asyncio leaves this off for such a socket, and each reply on a kept connection would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def web_server(application: Application) -> uvicorn.Server:
    """Its `run([listener])` serves until Ctrl+C."""
    config = uvicorn.Config(
        application,
        http="h11",
        h11_max_incomplete_event_size=MAX_REQUEST_BYTES,
        ws="none",
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        # Its own log would hold Okapi's text, and the token.
        access_log=False,
        log_level="critical",
        timeout_graceful_shutdown=STOP_WITHIN_SECONDS,
    )
    return uvicorn.Server(config)
