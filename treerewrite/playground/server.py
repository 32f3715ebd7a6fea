"""The web server: on loopback only, and only for a browser that was given the token."""

import json
import logging
import secrets
import socket
from collections.abc import Callable
from typing import Any

import bottle
from waitress.server import create_server

from treerewrite.errors import TreerewriteError
from treerewrite.playground.document import Conflict
from treerewrite.playground.session import Asked, Questions, Session, Stopped
from treerewrite.playground.worker_pool import Unwanted
from treerewrite.resources import PACKAGE
from treerewrite.views.page import ASSETS

HOST = "127.0.0.1"
USUAL_PORT = 7457
"""A browser keeps drafts for each port, so the same one is tried first every time."""

_MAX_REQUEST = 8 << 20
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "strict-origin",
    "Cache-Control": "no-store",
}


def _reply(status: int, body: bytes | str, kind: str = "text/plain", **headers: str) -> Any:
    return bottle.HTTPResponse(
        body, status, {**_HEADERS, "Content-Type": f"{kind}; charset=utf-8", **headers}
    )


def _json(status: int, answer: object) -> Any:
    return _reply(status, json.dumps(answer), "application/json")


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise TreerewriteError(f"cannot listen on port {port}: {error.strerror}") from None


class Server:
    def __init__(self, session: Session, port: int | None = None) -> None:
        self._session = session
        self._socket = _listen(port)
        self.port = self._socket.getsockname()[1]
        self._token = secrets.token_urlsafe(24)
        self._tickets: list[str] = []
        self.url = f"http://{HOST}:{self.port}/{self._token}/"
        folders = (ASSETS, PACKAGE / "playground" / "static")
        self._files = {path.name: path for top in folders for path in top.iterdir() if path.suffix in _TYPES}

    def ticket(self) -> str:
        """An address that leads to `url` once. Other users can read a browser's command line."""
        self._tickets.append(secrets.token_urlsafe(24))
        return f"http://{HOST}:{self.port}/{self._tickets[-1]}/"

    def run(self) -> None:
        """Serve until interrupted."""
        app = bottle.Bottle()
        app.route("<path:re:.*>", ["GET", "POST"], self._answer)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        limits = {"max_request_body_size": _MAX_REQUEST, "inbuf_overflow": _MAX_REQUEST}
        server = create_server(app, sockets=[self._socket], threads=12, **limits)
        try:
            server.run()
        finally:
            server.close()

    def _answer(self, path: str) -> Any:
        request = bottle.request
        host, origin = request.environ.get("HTTP_HOST"), request.environ.get("HTTP_ORIGIN")
        if host not in (f"{HOST}:{self.port}", f"localhost:{self.port}") or origin not in (
            None,
            f"http://{host}",
        ):
            return _reply(403, "The playground answers only its own page.")
        token, slash, name = path.removeprefix("/").partition("/")
        for ticket in [each for each in self._tickets if _same(token, each)]:
            self._tickets.remove(ticket)
            return _reply(303, "", Location=self.url)
        if not _same(token, self._token):
            return _json(
                403, {"error": "Open the address that 'treerewrite play' printed. It is new each time."}
            )
        if not slash:
            return _reply(303, "", Location=f"/{token}/")
        if request.method != "POST":
            file = self._files.get(name or "index.html")
            return _reply(200, file.read_bytes(), _TYPES[file.suffix]) if file else _reply(404, "Not found.")
        if request.content_type.partition(";")[0] != "application/json":
            return _json(415, {"error": "A question is sent as JSON."})
        return self._ask(name.removeprefix("api/"), request.body.read())

    def _ask(self, name: str, body: bytes) -> Any:
        if name.startswith("_") or name not in {*vars(Questions), *vars(Asked)}:
            return _json(404, {"error": "There is no such question."})
        try:
            asked = json.loads(body)
            question: Callable[..., object]
            if name in vars(Questions):
                question = getattr(Questions(self._session), name)
            else:
                version = (asked.pop(key) for key in ("text", "tab", "version"))
                question = getattr(Asked(self._session, *version), name)
            answer = question(**asked)
        except Conflict as conflict:
            return _json(
                409, {"error": "The file was changed outside the playground.", "disk": conflict.disk}
            )
        except Unwanted:
            return _json(409, {"error": "The rules have changed since."})
        except TreerewriteError as error:
            return _json(
                422, {"error": str(error), "problem": error.problem if isinstance(error, Stopped) else None}
            )
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            return _json(400, {"error": f"The question could not be answered: {error!r}"})
        return _reply(200, answer) if isinstance(answer, bytes) else _json(200, answer)
