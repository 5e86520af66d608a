"""A web application for this machine only, as the form and the picker are."""

from typing import Any

from flask import Flask, Response, jsonify
from waitress import create_server
from werkzeug.exceptions import HTTPException

from scrapefit.errors import Error

HOST = "127.0.0.1"


def local_app(*, most_bytes: int) -> Flask:
    """It takes requests of up to `most_bytes`, and words each refusal as JSON."""
    app = Flask(__name__, static_folder=None)
    # Answering to no other host name keeps a web page from reaching the app by pointing its own name here.
    app.config |= {"TRUSTED_HOSTS": [HOST, "localhost"], "MAX_CONTENT_LENGTH": most_bytes}

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    return app


def listen(app: Flask, port: int) -> tuple[Any, str]:
    """waitress's server, which has `run` and `close`, and its address."""
    try:
        server = create_server(app, host=HOST, port=port)
    except OSError as error:
        raise Error(f"Cannot listen on port {port}: {error.strerror}. Try --port 0.") from error
    return server, f"http://{HOST}:{server.effective_port}/"
