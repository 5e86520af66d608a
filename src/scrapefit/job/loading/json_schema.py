"""The job model as a JSON Schema, for editors."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from scrapefit.job.job import Job
from scrapefit.job.settings import SCALAR_SCHEMA


class _AsWritten(GenerateJsonSchema):
    """Describes what a job file may say, which is more than what the model holds once it is loaded."""

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return dict(SCALAR_SCHEMA)

    def function_before_schema(self, schema: Any) -> JsonSchemaValue:
        inner = schema["schema"]
        while inner["type"] == "function-before":
            inner = inner["schema"]
        described = self.generate_inner(inner)
        if "$ref" in described.get("items", ()):  # one block stands for a list of one
            return {"anyOf": [described, described["items"]]}
        # On a key, a validator that runs first is there to allow a shorthand.
        return described if inner["type"] == "model-fields" else {"anyOf": [described, dict(SCALAR_SCHEMA)]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def job_schema() -> dict[str, Any]:
    return {"$schema": _AsWritten.schema_dialect, **Job.model_json_schema(schema_generator=_AsWritten)}
