"""What has broken between a fixture and the same page today."""

from collections.abc import Sequence

from scrapefit.author.fixtures.expected import Findings, findings
from scrapefit.author.fixtures.verdict import NEXT, ROWS
from scrapefit.author.repair.alignment import Change, values_at
from scrapefit.author.suggest.probe import Probe
from scrapefit.errors import DataError, PageError
from scrapefit.job.pages import PageBlock
from scrapefit.page.describe.repeats import repeated_kinds
from scrapefit.terminal_text import brief

Problems = dict[str, list[str]]  # by subject

_NEARLY_ALL = 0.9


def problems(changes: Sequence[Change], block: PageBlock) -> list[Problems]:
    """For each page. What only some rows or pages had, such as a discount, is broken only if none has it now."""
    states = [(_state(change.old, block), _state(change.new, block)) for change in changes]
    today = [new for _, new in states if isinstance(new, Findings)]
    alive = {name for new in today for name in new.columns if new.filled(name)}
    has_next = any(new.next for new in today)
    found = []
    for change, (old, new) in zip(changes, states, strict=True):
        if isinstance(old, str) or isinstance(new, str):
            found.append({ROWS: [state for state in (old, new) if isinstance(state, str)]})
            continue
        own = [name for name in old.types if name not in block.fields]
        if not old.rows:
            listed: Problems = {ROWS: []}
            if block.fields:
                listed[ROWS].append(f"the rules find no rows in the fixture. {change.old.why_empty()}")
        elif not new.rows or (own and not any(map(new.filled, own))):
            is_other_table = new.rows and block.table
            listed = {ROWS: ["this is another table." if is_other_table else f"no rows. {change.new.why_empty()}"]}
        elif stray := _stray_row(change):
            listed = {ROWS: [f"the rows now take in what they left out before: {brief(stray)!r}"]}
        else:
            listed = {ROWS: [], **{name: _column_problems(change, name, old, new, alive) for name in old.types}}
        if old.next:
            listed[NEXT] = [] if has_next else ["the link to the next page is no longer found."]
        found.append(listed)
    return found


def _state(probe: Probe, block: PageBlock) -> Findings | str:
    """Without defaults, which would make a lost field look filled."""
    fields = {name: rule.model_copy(update={"default": None}) for name, rule in block.fields.items()}
    try:
        probe.rows()
        return findings(probe.trying(fields=fields), block)
    except (PageError, DataError) as error:
        return str(error)


def _stray_row(change: Change) -> str | None:
    """The text of a row that stood among the fixture's rows and was not one: an advert, say."""
    rows = [row for row in change.old.row_elements if row]
    if not rows or change.old.rules.table:
        return None
    kept, first = {row.node for row in rows}, rows[0]
    kind = next((kind for kind in repeated_kinds(first.page) if first.node in kind.nodes), None)
    left_out = {other.text for other in (kind.elements if kind else ()) if other.node not in kept}
    left_out -= {"", *(row.text for row in rows)}
    return next((row.text for row in change.new.row_elements if row and row.text in left_out), None)


def _column_problems(change: Change, name: str, old: Findings, new: Findings, alive: set[str]) -> list[str]:
    rule = change.old.rules.fields.get(name)
    then, now = old.filled(name) / len(old.rows), new.filled(name) / len(new.rows)
    if not then:
        is_dead = rule and rule.required is not False and name not in alive
        return [f"empty in the fixture too. {change.new.why_empty(name)}"] if is_dead else []
    is_lost = name not in alive or (then >= _NEARLY_ALL and now < then / 2)
    if is_lost and not (rule and rule.required is False and then < _NEARLY_ALL):
        problem = f"filled in {now:.0%} of rows, down from {then:.0%}."
        if now:
            return [problem]
        why = change.new.why_empty(name) if rule else f"The columns are now: {brief(new.columns, 200)}."
        return [f"{problem} {why}"]
    was, kind = old.types[name].partition(",")[0], new.types.get(name, "").partition(",")[0]
    if now and was != kind:
        return [f"was {was}, and is now {kind}: {brief([row[name] for row in new.rows[:3]])}"]
    if rule and _has_moved(change, name, old, new):
        return ["it now reads a value that stood elsewhere in the row."]
    return []


def _has_moved(change: Change, name: str, old: Findings, new: Findings) -> bool:
    """Two columns of one type can change places and leave every cell filled."""
    if [row[name] for row in old.rows] == [row[name] for row in new.rows]:
        return False
    moved = 0
    for pair in change.row_pairs:
        known, got = old.rows[pair.old_at][name], new.rows[pair.new_at][name]
        if got != known and str(got) in values_at(pair.old_spots):
            moved += 1
    return moved > len(change.row_pairs) / 2
