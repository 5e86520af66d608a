"""`derive` and `where` expressions, worked out over a frame's columns."""

import ast
import operator
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from scrapefit.errors import DataError
from scrapefit.job.expression import parse_expression
from scrapefit.phrases import did_you_mean

_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.And: operator.and_,
    ast.Or: operator.or_,
}


def evaluate(expression: str, frame: pd.DataFrame) -> pd.Series:
    """A missing value makes the result missing, and so does dividing by zero."""
    try:
        with np.errstate(all="ignore"):
            return _value(parse_expression(expression), frame)
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise DataError(f"Cannot work out `{expression}`: {error}") from None


def holds(expression: str, frame: pd.DataFrame) -> pd.Series:
    return _truth(evaluate(expression, frame)).fillna(False).astype(bool)


def _value(node: ast.expr, frame: pd.DataFrame) -> pd.Series:
    if isinstance(node, ast.Name):
        if node.id not in frame:
            raise ValueError(f"there is no column {node.id!r}. {did_you_mean(node.id, frame.columns)}")
        column = frame[node.id]
        return column.astype("str") if isinstance(column.dtype, pd.CategoricalDtype) else column
    if isinstance(node, ast.Constant):
        return pd.Series(node.value, index=frame.index, name=None)
    if isinstance(node, ast.BoolOp):
        return reduce(_OPERATORS[type(node.op)], (_truth(_value(part, frame)) for part in node.values))
    if isinstance(node, ast.UnaryOp):
        operand = _value(node.operand, frame)
        return ~_truth(operand) if isinstance(node.op, ast.Not) else _OPERATORS[type(node.op)](_number(operand))
    if isinstance(node, ast.BinOp):
        return _arithmetic(node.op, _value(node.left, frame), _value(node.right, frame))
    assert isinstance(node, ast.Compare)
    sides = [_value(side, frame) for side in (node.left, *node.comparators)]
    return reduce(operator.and_, map(_comparison, node.ops, sides, sides[1:]))


def _arithmetic(op: ast.operator, left: pd.Series, right: pd.Series) -> pd.Series:
    if isinstance(op, ast.Sub) and (_is_date(left) or _is_date(right)):
        return (_date(left) - _date(right)) / pd.Timedelta(days=1)
    result = _OPERATORS[type(op)](_number(left), _number(right))
    return result.where(np.isfinite(result) & left.notna() & right.notna()).rename(None)


def _comparison(op: ast.cmpop, left: pd.Series, right: pd.Series) -> pd.Series:
    if _is_date(left) or _is_date(right):
        left, right = _date(left), _date(right)
    elif types.is_integer_dtype(left) and types.is_integer_dtype(right):
        pass  # long identifiers would lose their last digits as floats
    elif types.is_numeric_dtype(left) or types.is_numeric_dtype(right):
        left, right = _number(left), _number(right)
    result = _OPERATORS[type(op)](left, right).astype("boolean")
    # A missing value does differ from any given one, so `status != "sold"` keeps the rows without a status.
    return result.fillna(True) if isinstance(op, ast.NotEq) else result.mask(left.isna() | right.isna())


def _truth(values: pd.Series) -> pd.Series:
    """Text is true where there is any, and a number where it is not zero."""
    if types.is_bool_dtype(values):
        return values.astype("boolean")
    is_set = values.notna() & (_number(values) != 0) if types.is_numeric_dtype(values) else values.notna()
    return is_set.astype("boolean")


def _number(values: pd.Series) -> pd.Series:
    if not types.is_numeric_dtype(values) and values.notna().any():
        example = f"{values.dropna().iloc[0]!r}"
        subject = f"the column {values.name!r} (such as {example})" if values.name else example
        raise ValueError(f"{subject} is not a number. If it should be, say so under `types`.")
    return values.astype("float64")


def _is_date(values: pd.Series) -> bool:
    return types.is_datetime64_any_dtype(values)


def _date(values: pd.Series) -> pd.Series:
    if types.is_numeric_dtype(values):
        raise ValueError('a date is compared with a number; write dates in quotes, as "2024-01-31".')
    try:
        return pd.to_datetime(values, format="ISO8601", utc=True)
    except ValueError:
        raise ValueError('write dates as "2024-01-31".') from None
