"""Signs, currencies and brackets in cells of their own, as in financial statements."""

import re
from collections.abc import Callable

from scrapefit.values.hinted import joined
from scrapefit.values.in_text import is_figure
from scrapefit.values.missing import MISSING_WORDS

_CURRENCY = r"(?:[A-Z]{0,2}\$|[¢-¥\u20a0-\u20c0])"
_BEFORE = re.compile(rf"[-−–+▲△▼▽]?\(? ?{_CURRENCY}? ?\(?")
_AFTER = re.compile(rf"\)? ?(?:%|[원円元]|{_CURRENCY})? ?\)?")
_DASHES = {"-", "−", "–"}

Column = list[str]


def with_affixes_joined(names: list[str], columns: list[Column]) -> tuple[list[str], list[Column]]:
    """Each column of affixes joins the figures that it belongs to. A column with a name of its own stays."""
    if all(names) and len(set(names)) == len(names):
        return names, columns
    names, columns = names.copy(), columns.copy()
    spent = set()
    for at in range(len(columns)):
        sides = [side for side in (at - 1, at + 1) if 0 <= side < len(columns) and side not in spent]
        owners = [side for side in sides if _belongs_to(side, at, names, columns)]
        if owners:
            owner = _likelier(owners, at, names, columns[at])
            pairs = zip(columns[at], columns[owner], strict=True)
            columns[owner] = [_attached(affix, figure, before=at < owner) for affix, figure in pairs]
            names[owner] = names[owner] or names[at]
            spent.add(at)
    if not spent:
        return names, columns
    # Such a table also has empty columns, where no figure needed a bracket or just to make room.
    filled = {names[at] for at, column in enumerate(columns) if at not in spent and any(column)}
    spent.update(at for at, column in enumerate(columns) if not any(column) and names[at] in ("", *filled))
    kept = [at for at in range(len(columns)) if at not in spent]
    return [names[at] for at in kept], [columns[at] for at in kept]


def _belongs_to(owner: int, at: int, names: list[str], columns: list[Column]) -> bool:
    if names[at] and names[owner] and names[at] != names[owner]:
        return False
    is_affix: Callable[[str], object] = _BEFORE.fullmatch if at < owner else _AFTER.fullmatch
    affixes = set()
    for affix, figure in zip(columns[at], columns[owner], strict=True):
        if affix and affix != figure:  # a figure without an affix may span both cells
            if not is_affix(affix) or not (is_figure(figure) or figure.lower() in MISSING_WORDS):
                return False
            affixes.add(affix)
    if affixes <= _DASHES:  # alone, they may stand for "none", or part a score or a range
        return bool(affixes and names[at]) and names[at] == names[owner] and _are_signs(at, names, columns)
    return any(map(is_figure, columns[owner]))


def _are_signs(at: int, names: list[str], columns: list[Column]) -> bool:
    opens_its_group = at == 0 or names[at - 1] != names[at]
    return opens_its_group and "" in columns[at]


def _likelier(owners: list[int], at: int, names: list[str], affixes: Column) -> int:
    """Between two columns of figures, the header decides, or else the currency's habit."""
    if len(owners) == 1:
        return owners[0]
    left, right = owners
    if names[at] and (names[left] == names[at]) != (names[right] == names[at]):
        return left if names[left] == names[at] else right
    return left if "€" in affixes else right


def _attached(affix: str, figure: str, *, before: bool) -> str:
    if affix in ("", figure) or figure.lower() in MISSING_WORDS:
        return figure
    return joined([affix, figure] if before else [figure, affix], "")
