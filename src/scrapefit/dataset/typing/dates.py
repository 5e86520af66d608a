"""Whether a column is dates, and in which order and century."""

import re
from collections.abc import Iterable
from datetime import date

import numpy as np

from scrapefit.dataset.typing.decision import Decision, Origin, nearly_all
from scrapefit.values import locales
from scrapefit.values.column_type import ColumnType
from scrapefit.values.dates.column import Moments, Phrases, may_be_a_phrase, read_dates, read_stamps, stamps_of
from scrapefit.values.dates.stamps import ORDERS
from scrapefit.values.shapes import Shapes, Tally

_LIKE_A_MONTH = {"ym": re.compile(r"9999[-/.] ?[09]{1,2}\.?"), "my": re.compile(r"[09]{1,2}[-/.]9999")}
_LIKE_MINGUO = re.compile(r"\s*999[-/.年]")
_YEARS_AHEAD = 10  # that a two-digit year may be without a doubt


def as_months(shapes: Tally, kind: ColumnType) -> Decision | None:
    """Cells such as `2019-03`, `2024.10` and `03/2019`."""
    if "9999" not in " ".join(shapes.distinct):
        return None
    for order, pattern in _LIKE_A_MONTH.items():
        alike = [bool(pattern.fullmatch(shape)) for shape in shapes.distinct]
        if not any(alike) or shapes.count(alike) < nearly_all(shapes):
            continue
        monthly = kind._replace(kind="date", order=order)
        months = np.unique(np.concatenate([_months(batch, pattern, monthly) for batch in shapes.batches()]))
        are_all_months = bool((months >= np.datetime64("1900-01")).all())
        if kind.declared or (are_all_months and not _may_be_something_else(shapes, alike, months, order)):
            return Decision(monthly, shapes)
    return None


def has_dates_in_words(shapes: Tally, kind: ColumnType) -> bool:
    """`2024 May` could pass for a number with a unit."""
    with_letters = ["9999" in shape and any(map(str.isalpha, shape)) for shape in shapes.distinct]
    return any(with_letters) and shapes.count(stamps_of(shapes, kind)) >= nearly_all(shapes)


def as_dates(shapes: Tally, kind: ColumnType) -> Decision | None:
    dated = kind._replace(kind="date")
    if locales.region_of(kind.language) == "TW" and any(map(_LIKE_MINGUO.match, shapes.distinct)):
        dated = dated._replace(order="minguo")
    fits = _fits(shapes, dated)
    best = max(fits.values(), default=0)
    if not kind.declared and best < nearly_all(shapes) and not _are_phrases(shapes, dated):
        return None
    if fits.get(dated.order, 0) == best:
        return Decision(dated, shapes)
    return Decision(dated, shapes, orders=tuple(order for order in ORDERS if fits.get(order) == best))


def settle_dates(decision: Decision, shared_order: str | None, origin: Origin) -> None:
    """`shared_order` is what the other columns agree on."""
    earlier = origin.earlier if origin.earlier and origin.earlier.kind == "date" else None
    if decision.orders:
        own = decision.orders[0] if len(decision.orders) == 1 else None
        stated, usual = locales.date_order(origin.locale), locales.date_order(origin.lang)
        opinions = (stated, own, earlier.order if earlier else None, shared_order, usual)
        order = next((order for order in opinions if order in decision.orders), None)
        if order is None:
            advice = "set `locale` (en-GB, en-US, de, ko), or a `format` under `types`"
            decision.kind = decision.kind._replace(kind="text")
            decision.doubt = f"nothing says whether the day or the month comes first; {advice}"
            return
        decision.kind = decision.kind._replace(order=order)
    elif earlier and not decision.kind.order:
        decision.kind = decision.kind._replace(order=earlier.order)  # for the run after this one
    if earlier:
        decision.kind = decision.kind._replace(last_year=earlier.last_year)
    if decision.shapes:
        _settle_century(decision, decision.shapes)


def _moments(shapes: Shapes, kind: ColumnType) -> Moments:
    return read_stamps(shapes, stamps_of(shapes, kind), kind)


def _months(shapes: Shapes, pattern: re.Pattern[str], kind: ColumnType) -> Moments:
    """The distinct ones, among the cells whose shape has the pattern."""
    return np.unique(_moments(shapes, kind)[shapes.spread([bool(pattern.fullmatch(each)) for each in shapes.distinct])])


def _count_dates(moments: Iterable[Moments]) -> int:
    return sum(int((~np.isnat(batch)).sum()) for batch in moments)


def _may_be_something_else(shapes: Tally, alike: list[bool], months: Moments, order: str) -> bool:
    written = [shape for shape, is_alike in zip(shapes.distinct, alike, strict=True) if is_alike]
    if any("." in shape for shape in written):
        # Korean statistics write October as 2024.10. Prices that all end in .01 to .12, near 2000, are far rarer.
        if order == "ym":
            return not 3 <= shapes.count(alike) == shapes.said
        return not any(shape.startswith("0") for shape in written)
    if order == "my":
        return False
    years, month_numbers = np.divmod(months.astype("datetime64[M]").astype(np.int64), 12)
    could_be_spans = bool((month_numbers + 1 > (years + 1970) % 100).all())  # 2009-10 or 2001-05
    return could_be_spans and 2 * len(set(years)) > len(years)


def _fits(shapes: Tally, kind: ColumnType) -> dict[str | None, int]:
    """How many cells are real dates under each order of the parts. None stands for needing no order."""
    fits: dict[str | None, int] = {}
    enough = 1 if kind.declared else nearly_all(shapes)
    for order in (kind.order, *ORDERS):
        ordered = kind._replace(order=order)
        if shapes.count(stamps_of(shapes, ordered)) >= enough:
            fits[order] = _count_dates(_moments(batch, ordered) for batch in shapes.batches())
            if order == kind.order and fits[order] == shapes.said:
                break
    return fits


def _are_phrases(shapes: Tally, kind: ColumnType) -> bool:
    pairs = zip(shapes.distinct, stamps_of(shapes, kind), strict=True)
    if shapes.count([stamp or may_be_a_phrase(shape, kind) for shape, stamp in pairs]) < nearly_all(shapes):
        return False
    phrases = Phrases(kind)
    dates = _count_dates(read_dates(batch, kind, phrases=phrases).shown for batch in shapes.batches())
    return dates >= nearly_all(shapes)


def _settle_century(decision: Decision, shapes: Tally) -> None:
    """Beside 82, the year 65 is 1965: of the two readings, take the one that keeps the dates closer together."""
    kind, horizon = decision.kind, date.today().year + _YEARS_AHEAD
    stamps = stamps_of(shapes, kind)
    is_short = [bool(stamp and len(stamp.year) == 2 and not stamp.era) for stamp in stamps]
    if not any(is_short) or kind.last_year <= horizon:
        return
    ends_ahead, ends_behind, does_it_matter = [], [], False
    for batch in shapes.batches():
        ahead, behind = _moments(batch, kind), _moments(batch, kind._replace(last_year=horizon))
        if (known := ~np.isnat(ahead) & ~np.isnat(behind)).any():
            ahead, behind = ahead[known], behind[known]
            does_it_matter |= bool((ahead != behind).any())
            ends_ahead += [ahead.min(), ahead.max()]
            ends_behind += [behind.min(), behind.max()]
    if not does_it_matter:
        return
    if np.ptp(ends_behind) < np.ptp(ends_ahead) - np.timedelta64(2, "D"):  # leap days aside
        decision.kind = kind._replace(last_year=horizon)
    last = decision.kind.last_year
    decision.remarks.append(f"two-digit years are taken to run from {last - 99} to {last}")
