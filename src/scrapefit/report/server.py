"""The report with its form at `/`, and JSON at `/predict`."""

from typing import Any

from flask import Flask, Response, abort, jsonify, request

from scrapefit.errors import Error
from scrapefit.local_server import local_app
from scrapefit.model.answers import UnfitValues, inputs, settable, type_values
from scrapefit.model.model import Model
from scrapefit.report.data.changes import Changes
from scrapefit.report.form.answer import finite_records
from scrapefit.report.form.fields import blank_fields, takes_lists
from scrapefit.report.form.form import Form, filled_form
from scrapefit.report.page import Report


def create_app(model: Model, changes: Changes | None = None) -> Flask:
    app = local_app(most_bytes=50_000_000)
    report = Report(model, changes)
    blank, names = Form(blank_fields(report.view)), inputs(model)
    columns = settable(model)
    list_columns = {name for name in columns if takes_lists(model, name)}

    @app.get("/")
    def page() -> str:
        sent = request.args.to_dict(flat=False)
        return report.html(filled_form(report.view, blank, sent) if sent.keys() & names else blank)

    @app.route("/predict", methods=["GET", "POST"])
    def predict() -> Response:
        given = request.get_json(force=True, silent=True) if request.method == "POST" else request.args.to_dict()
        rows: list[Any] = given if isinstance(given, list) else [given]
        if not all(_is_row(row, columns, list_columns) for row in rows):
            abort(400, f"Send a JSON object, or a list of them, with a plain value for each of: {', '.join(names)}.")
        typed = type_values(model, rows)
        answers = finite_records(model, typed, model.predict(typed))
        return jsonify(answers if isinstance(given, list) else answers[0])

    @app.errorhandler(Error)
    def refuse(error: Error) -> tuple[Response, int]:
        return jsonify(error=str(error), fields=error.fields if isinstance(error, UnfitValues) else {}), 400

    return app


def _is_row(row: Any, columns: list[str], list_columns: set[str]) -> bool:
    """Whether it names a column that can be set, and gives each a plain value, or a list of them where one belongs."""
    if not isinstance(row, dict) or not (given := row.keys() & columns):
        return False
    values: list[Any] = []
    for name in given:
        values += row[name] if name in list_columns and isinstance(row[name], list) else [row[name]]
    return not any(isinstance(value, list | dict) for value in values)
