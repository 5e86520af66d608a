"""What a simplified column holds, as far as its dtype tells. `kind_of` also looks at the values."""

import pandas as pd


def is_number(column: pd.Series) -> bool:
    """Yes and no are not."""
    return column.dtype.kind in "iuf"


def is_date(column: pd.Series) -> bool:
    return bool(column.dtype.kind == "M")


def is_yes_or_no(column: pd.Series) -> bool:
    return bool(column.dtype.kind == "b")


def is_measured(column: pd.Series) -> bool:
    """Whether its values lie on a scale."""
    return is_number(column) or is_date(column)


def is_worded(column: pd.Series) -> bool:
    """Whether it is a category or a text."""
    return not is_measured(column) and not is_yes_or_no(column)
