"""The report with its form at `/`, and JSON at `/predict`."""

from typing import Any

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from scrapefit.errors import Error
from scrapefit.model.answers import UnfitValues, answer_records, inputs, type_values
from scrapefit.model.model import Model
from scrapefit.report.form import blank_form, filled_form
from scrapefit.report.page import Report


def create_app(model: Model) -> Flask:
    app = Flask(__name__, static_folder=None)
    # Answering to no other host name keeps a web page from reading the report by pointing its own name here.
    app.config |= {"TRUSTED_HOSTS": ["127.0.0.1", "localhost"], "MAX_CONTENT_LENGTH": 50_000_000}
    report = Report(model)
    blank, names = blank_form(report), inputs(model)

    @app.get("/")
    def page() -> str:
        asked = any(name in request.args for name in names)
        return report.html(filled_form(model, blank, request.args) if asked else blank)

    @app.route("/predict", methods=["GET", "POST"])
    def predict() -> Response:
        given = request.get_json(force=True, silent=True) if request.method == "POST" else request.args.to_dict()
        rows: list[Any] = given if isinstance(given, list) else [given]
        if not all(_is_row(row, [*names, *model.features]) for row in rows):
            abort(400, f"Send a JSON object, or a list of them, with a plain value for each of: {', '.join(names)}.")
        typed = type_values(model, rows)
        answers = answer_records(model, typed, model.predict(typed))
        return jsonify(answers if isinstance(given, list) else answers[0])

    @app.errorhandler(Error)
    def refuse(error: Error) -> tuple[Response, int]:
        return jsonify(error=str(error), fields=error.fields if isinstance(error, UnfitValues) else {}), 400

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    return app


def _is_row(row: Any, names: list[str]) -> bool:
    values = [row[name] for name in names if name in row] if isinstance(row, dict) else []
    return bool(values) and not any(isinstance(value, list | dict) for value in values)
