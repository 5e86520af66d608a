"""A real web server on loopback, whose pages each test supplies."""

import contextlib
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Asked:
    method: str
    target: str
    headers: dict
    body: bytes
    time: float
    connection: object

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, status=302, **headers):
    return Answer(status=status, headers={"Location": location, **headers})


HANG_UP = object()  # from a page that has written to the connection itself, or wants it dropped


class Site:
    """`pages` maps a target, a path or "*" to text, bytes, an Answer, or a function from Asked to any of those."""

    def __init__(self, tls=None):
        """`tls` is a server's `ssl.SSLContext`, to speak HTTPS."""
        self.pages = {}
        self.log = []
        self.in_flight = self.most_in_flight = 0
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def targets(self):
        return [asked.target for asked in self.log if asked.path != "/robots.txt"]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, asked):
        with self._lock:
            self.log.append(asked)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            keys = [asked.target, asked.path, *(["*"] if asked.path != "/robots.txt" else [])]
            page = next((self.pages[key] for key in keys if key in self.pages), None)
            page = page(asked) if callable(page) else page
        finally:
            with self._lock:
                self.in_flight -= 1
        return Answer(status=404) if page is None else Answer(page) if isinstance(page, str | bytes) else page


class _Server(ThreadingHTTPServer):
    request_queue_size = 128
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        asked = Asked(self.command, self.path, dict(self.headers), body, time.monotonic(), self.connection)
        answer = self.server.site.answer(asked)
        if answer is HANG_UP:
            self.close_connection = True
            return
        is_text = isinstance(answer.body, str)
        content = answer.body.encode() if is_text else answer.body
        self.send_response(answer.status)
        defaults = {"Content-Type": "text/html" + "; charset=utf-8" * is_text, "Content-Length": len(content)}
        for name, value in (defaults | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def items(*values):
    return "<ul>" + "".join(f"<li>{value}</li>" for value in values) + "</ul>"


def in_turn(*answers):
    """A page that gives each answer once, and then stays at the last."""
    waiting = list(answers)

    def page(asked):
        answer = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return answer(asked) if callable(answer) else answer

    return page


def raw(*chunks, pause=0):
    """A page that writes these bytes to the connection, and hangs up."""

    def page(asked):
        for chunk in chunks:
            asked.connection.sendall(chunk)
            time.sleep(pause)
        return HANG_UP

    return page


def follow_job(**follow):
    """Rows with a link each, whose page has an `h1`."""
    fields = {"n": "::text", "link": "a::attr(href)"}
    return {"fields": fields, "follow": {"url": "{link}", **(follow or {"fields": {"title": "h1"}})}}


def links(*targets):
    return items(*(f'<a href="{target}">{number}</a>' for number, target in enumerate(targets, 1)))
