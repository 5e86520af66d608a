"""`derive` and `where` expressions, worked out over a frame's columns."""

import ast
import operator
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from scrapefit.dataset.expressions.functions import DATE_PARTS, FUNCTIONS, contains
from scrapefit.dataset.expressions.operands import (
    alike,
    as_number,
    as_shown,
    as_truth,
    comparable_dates,
    described,
    finite,
    is_date,
    is_list,
    is_text,
    plainest,
)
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
    return as_truth(evaluate(expression, frame)).fillna(False).astype(bool)


def _value(node: ast.expr, frame: pd.DataFrame) -> pd.Series:
    match node:
        case ast.Name(id=name):
            return _column(name, frame)
        case ast.Constant(value=value):
            return pd.Series(value, index=frame.index)
        case ast.BoolOp(op=op, values=parts):
            return reduce(_OPERATORS[type(op)], (as_truth(_value(part, frame)) for part in parts))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return ~as_truth(_value(operand, frame))
        case ast.UnaryOp(op=op, operand=operand):
            return _OPERATORS[type(op)](as_number(_value(operand, frame)))
        case ast.BinOp(left=left, op=op, right=right):
            return _arithmetic(op, _value(left, frame), _value(right, frame), frame)
        case ast.Compare(left=left, ops=ops, comparators=others):
            links = zip([left, *others], ops, others, strict=False)
            return reduce(operator.and_, (_test(one, op, other, frame) for one, op, other in links))
        case ast.IfExp(test=test, body=body, orelse=orelse):
            return _choice(_value(test, frame), _value(body, frame), _value(orelse, frame))
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in DATE_PARTS:
            return plainest(DATE_PARTS[name](as_shown(_value(argument, frame), frame)).astype("Int64"))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return FUNCTIONS[name](*(_value(argument, frame) for argument in arguments)).rename(None)
    raise AssertionError(f"parse_expression let {ast.dump(node)} through")


def _column(name: str, frame: pd.DataFrame) -> pd.Series:
    if name not in frame:
        raise ValueError(f"there is no column {name!r}. {did_you_mean(name, frame.columns)}")
    column = frame[name]
    return column.astype("str") if isinstance(column.dtype, pd.CategoricalDtype) else column


def _arithmetic(op: ast.operator, left: pd.Series, right: pd.Series, frame: pd.DataFrame) -> pd.Series:
    if isinstance(op, ast.Sub) and (is_date(left) or is_date(right)):
        left, right = comparable_dates(left, right, frame)
        return (left - right) / pd.Timedelta(days=1)
    result = _OPERATORS[type(op)](as_number(left), as_number(right))
    return finite(result).where(left.notna() & right.notna()).rename(None)


def _test(left: ast.expr, op: ast.cmpop, right: ast.expr, frame: pd.DataFrame) -> pd.Series:
    # A missing value does differ from any given one, so `status != "sold"` keeps the rows without a status.
    if isinstance(op, ast.NotEq):
        return ~_test(left, ast.Eq(), right, frame).fillna(False)
    if isinstance(op, ast.NotIn):
        return ~_test(left, ast.In(), right, frame).fillna(False)
    if isinstance(op, ast.In):
        return _membership(_value(left, frame), right, frame)
    return _comparison(op, _value(left, frame), _value(right, frame), frame)


def _membership(values: pd.Series, among: ast.expr, frame: pd.DataFrame) -> pd.Series:
    if isinstance(among, ast.List | ast.Tuple):
        matches = (_comparison(ast.Eq(), values, _value(item, frame), frame) for item in among.elts)
        return reduce(operator.or_, matches, pd.Series(False, index=frame.index, dtype="boolean"))
    lists = _value(among, frame)
    if lists.notna().any() and not is_list(lists):
        raise ValueError(f"`in` needs a [list], and {described(lists)} is none. For a part of a text, use contains().")
    return contains(lists, values)


def _comparison(op: ast.cmpop, left: pd.Series, right: pd.Series, frame: pd.DataFrame) -> pd.Series:
    is_unknown = left.isna() | right.isna()
    if is_unknown.all():  # an empty column may have any type
        return pd.Series(pd.NA, index=frame.index, dtype="boolean")
    if is_date(left) or is_date(right):
        by_day = _are_plain_dates(left) | _are_plain_dates(right)
        left, right = (side.mask(by_day, side.dt.normalize()) for side in comparable_dates(left, right, frame))
    elif types.is_integer_dtype(left) and types.is_integer_dtype(right):
        pass  # long identifiers would lose their last digits as floats
    elif types.is_numeric_dtype(left) or types.is_numeric_dtype(right):
        left, right = as_number(left), as_number(right)
    return _OPERATORS[type(op)](left, right).astype("boolean").mask(is_unknown)


def _are_plain_dates(values: pd.Series) -> pd.Series:
    return values.str.len() <= len("2024-01-31") if is_text(values) else pd.Series(False, values.index)


def _choice(condition: pd.Series, if_true: pd.Series, if_false: pd.Series) -> pd.Series:
    truth = as_truth(condition)
    if_true, if_false = alike([if_true, if_false])
    return plainest(if_true.where(truth.fillna(False).astype(bool), if_false).mask(truth.isna())).rename(None)
