"""The application, its guard, and the loopback socket that it is served on."""

import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from plybreed.support.errors import InputError, check_range
from plybreed.web import (
    arena,
    breeding,
    game_files,
    inside,
    playing,
    profiles,
    recipes,
    trees,
)
from plybreed.web.jobs import BusyError
from plybreed.web.refusals import describe_refusal
from plybreed.web.workspace import Workspace

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 2_000_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
QUIET = "x-quiet-refusals"  # a browser logs each 400 as an error, so the page asks for a 200
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class _PageFiles(StaticFiles):
    """Windows guesses types from its registry, which may call a script plain text."""

    def file_response(self, full_path: Any, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        if media_type := MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["content-type"] = media_type
        return response


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, check_range("The port", port, 0, 65535)))
    except OSError as error:
        raise InputError(
            f"Cannot use port {port}: {error.strerror}. Choose another --port."
        ) from None


def run_server(workspace: Workspace, listener: socket.socket) -> None:
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms
    app = build_app(workspace, listener.getsockname()[1])
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
    uvicorn.Server(config).run([listener])


def build_app(workspace: Workspace, port: int) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        workspace.close()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.workspace = workspace
    app.state.hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
    app.middleware("http")(_guard)
    for kind in (InputError, RequestValidationError, OSError):
        app.add_exception_handler(kind, _explain)
    for part in (playing, game_files, profiles, inside, trees, recipes, breeding, arena):
        app.include_router(part.routes, prefix="/api")
    app.mount("/", _PageFiles(directory=Path(__file__).parent / "static", html=True))
    return app


async def _guard(request: Request, go_on: Callable[[Request], Awaitable[Response]]) -> Response:
    """Another site's page can reach this port, but only under its own name or with its Origin."""
    host, headers = request.headers.get("host", "").lower(), request.headers
    if (
        host not in request.app.state.hosts
        or headers.get("origin", f"http://{host}") != f"http://{host}"
    ):
        response = _refusal(403, f"This server answers only its own page, at {HOST}.")
    elif "transfer-encoding" in headers:
        response = _refusal(411, "A request must state its length.")
    elif int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        response = _refusal(413, f"A request has at most {MAX_REQUEST_BYTES:,} bytes.")
    else:
        response = await go_on(request)
    response.headers.update(HEADERS)
    return response


def _explain(request: Request, error: Exception) -> Response:
    status = 429 if isinstance(error, BusyError) else 500 if isinstance(error, OSError) else 400
    is_quiet = status == 400 and QUIET in request.headers
    return _refusal(200 if is_quiet else status, describe_refusal(error))


def _refusal(status: int, message: str) -> Response:
    return JSONResponse(
        {"error": message.encode(errors="replace").decode()}
        | ({"refused": True} if status == 200 else {}),
        status,
    )
