"""The types that one page's columns would be given."""

from scrapefit.dataset.dataset import Dataset
from scrapefit.errors import DataError
from scrapefit.extract.rows import Rows
from scrapefit.job.rules import EVERY_COLUMN, Rules
from scrapefit.values.column_type import ColumnType


def column_types(rows: Rows, rules: Rules) -> dict[str, ColumnType]:
    """A column that does not fit the type declared for it is text."""
    declared = {name: rule for name, rule in rules.type_rules.items() if name in rows.columns or name == EVERY_COLUMN}
    try:
        types = Dataset.from_rows(rows, declared, rules.locale).schema.types
    except DataError:
        types = {}
        if len(rows.columns) > 1:
            for name, column in rows.columns.items():
                types |= column_types(Rows({name: column}, rows.count, lang=rows.lang), rules)
    return {name: types.get(name, ColumnType()) for name in rows.data_names}
