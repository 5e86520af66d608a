"""The picker's web server. It answers only its own page, in the browser that was given its start-up address."""

import secrets
import threading
from importlib.resources import files

from flask import Flask, Response, abort, jsonify, request
from jinja2 import Template
from pydantic import ValidationError

from scrapefit.author.picker.edits import Action
from scrapefit.author.picker.picker import Picker
from scrapefit.local_server import local_app

# The user's page is shown from a blob, which inherits this policy: its styles and pictures load, and nothing runs.
_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; connect-src 'self'; frame-src blob:; form-action 'none';"
    " style-src * data: 'unsafe-inline'; img-src * data:; font-src * data:; frame-ancestors 'none'"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under `no-referrer`, some browsers would not tell us the origin either
    "X-Content-Type-Options": "nosniff",
}


def create_app(picker: Picker, token: str) -> Flask:
    app = local_app(most_bytes=100_000)
    one_at_a_time = threading.Lock()

    @app.before_request
    def refuse_strangers() -> None:
        # No cookie holds the token, so no request carries it unless the picker's own script puts it there.
        given = request.args.get("token", "") if request.path == "/" else request.headers.get("X-Token", "")
        if not secrets.compare_digest(given.encode(), token.encode()):
            abort(403, "Open the address that `scrapefit pick` printed, with its token.")
        if request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
            abort(403, "Only the picker's own page may ask.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/")
    def page() -> Response:
        nonce = secrets.token_urlsafe()
        html = Template(_static("picker.html")).render(nonce=nonce, css=_static("picker.css"), script=_script())
        return Response(html, headers={"Content-Security-Policy": _POLICY.format(nonce=nonce)})

    @app.post("/act")
    def act() -> Response:
        try:
            action = Action.model_validate_json(request.get_data())
        except ValidationError:
            abort(400, "That is no action.")
        with one_at_a_time:
            return jsonify(picker.act(action))

    @app.post("/page")
    def page_copy() -> Response:
        """As JSON, so that no browser ever shows the user's page as one of ours."""
        with one_at_a_time:
            return jsonify(html=picker.page_copy())

    return app


def _static(name: str) -> str:
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")


def _script() -> str:
    """One script, since the page's files could not be asked for without the token."""
    return "\n".join(map(_static, ("frame.js", "panel.js", "picker.js")))
