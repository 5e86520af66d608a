import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

import scrapefit

HEAVY = {"pandas", "numpy", "sklearn", "pydantic", "requests", "bs4", "playwright", "distributed"}
ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("code", "allowed"),
    [
        ("import scrapefit, scrapefit.cli", set()),
        ("import scrapefit; scrapefit.select('<p>', 'p')", set()),
        (
            f"import scrapefit; scrapefit.crawl({str(ROOT / 'configs/cars.yaml')!r})",
            {"pandas", "numpy", "pydantic", "requests"},
        ),
    ],
    ids=["import", "select", "crawl"],
)
def test_nothing_heavy_is_imported_before_it_is_needed(code, allowed):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert HEAVY.intersection(loaded) == allowed


def test_every_export_is_there_and_every_error_has_the_one_root():
    exports = [getattr(scrapefit, name) for name in scrapefit.__all__ if name != "__version__"]
    assert all(map(callable, exports))
    assert all(issubclass(export, scrapefit.Error) for export in exports if export.__name__.endswith("Error"))


def test_the_json_schema_takes_the_examples_and_refuses_a_typo(cli):
    schema = json.loads(cli("schema").stdout)
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    for path in (ROOT / "configs").glob("*.yaml"):
        # Editors read YAML 1.2, in which `on` is a word; to PyYAML it is true.
        validator.validate(yaml.safe_load(path.read_text(encoding="utf-8").replace(" on: ", ' "on": ')))
    validator.validate({"url": "x", "render": True, "types": "text", "http": {"rate": "unlimited", "max_size": "2 MB"}})
    assert not validator.is_valid({"url": "x", "follow": {"tabel": "y"}})
