"""Listens until Ctrl-C."""

import asyncio
import errno
import os
import secrets
import socket
from collections.abc import Callable
from contextlib import closing
from typing import Any

from aiohttp import web

from gpu_aco.errors import InputError
from gpu_aco.formats import Loaded
from gpu_aco.view.page.cities import Cities
from gpu_aco.view.page.frames import Board
from gpu_aco.view.page.routes import Routes
from gpu_aco.view.page.session import Session
from gpu_aco.view.page.worker import Worker

HOST, USUAL_PORT = "127.0.0.1", 8765
LAST_REQUEST_SECONDS = 0.1  # the requests open at the end are only waiting for a frame


def serve(
    source: Loaded | None, port: int | None, options: dict[str, Any], ready: Callable[[str, int], None]
) -> None:
    """`ready` gets the page's address, which holds a new key, and its port. `options` fill the form."""
    key = secrets.token_urlsafe(16)
    with closing(asyncio.new_event_loop()) as loop, _listener(port) as listener:
        board, taken = Board(loop), listener.getsockname()[1]
        session = Session(board.post, Cities.read(source) if source else Cities(), options)
        with closing(Worker(session)) as worker:
            web.run_app(
                Routes(board, worker).application(key),
                sock=listener,
                loop=loop,
                print=lambda _: ready(f"http://{HOST}:{taken}/#{key}", taken),
                access_log=None,
                shutdown_timeout=LAST_REQUEST_SECONDS,
            )


def _listener(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listener(0)
        reason = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot listen on port {port}: {reason}; --port 0 takes a free one") from None
