import json
from pathlib import Path

ROOT = Path(__file__).parents[3]
PAGES = ROOT / "fixtures/pages"


def test_tables_lists_selector_shape_and_types(cli):
    table = json.loads(cli("tables", PAGES / "cars.html", "--json").stdout)[-1]
    assert (table["selector"], table["rows"], table["columns"]["Price"]) == ("table#specs", 42, "number")
