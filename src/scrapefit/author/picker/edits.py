"""Each edit that the browser can ask for. One that fails changes nothing, and each is one step to undo."""

from collections.abc import Callable

from pydantic import BaseModel, ConfigDict

from scrapefit.author.drafting.fields.field import Field
from scrapefit.author.picker import clicks, columns
from scrapefit.author.picker.block import WHAT_TO_TAKE, Block
from scrapefit.author.picker.clicks import Outcome
from scrapefit.author.picker.new_field import take_table
from scrapefit.errors import UsageError


class Action(BaseModel):
    """As the browser sends it."""

    model_config = ConfigDict(extra="forbid")

    name: str
    element: int = -1  # its number in the open page
    column: str = ""
    selected: str | None = None  # the column that a click adds to or takes from
    text: str = ""
    level: int = 0


def _click(block: Block, action: Action) -> Outcome:
    return clicks.click(block, block.open_page.element(action.element), action.selected, extend=action.name == "extend")


def _restart(block: Block, action: Action) -> Outcome:
    _clear(block, action)
    return clicks.click(block.again(), block.open_page.element(action.element), None, extend=False)


def _clear(block: Block, action: Action) -> Outcome:
    _unfollow(block, action)
    columns.forget(block.file, [*block.rules.fields, *block.own_columns])
    for key in WHAT_TO_TAKE:
        block.file.remove(block.key(key))
    return Outcome("Cleared. Click a value.")


def _table(block: Block, action: Action) -> Outcome:
    after = take_table(block, block.open_page.element(action.element))
    kept = [*after.rules.fields, *after.own_columns]
    columns.forget(block.file, [name for name in (*block.rules.fields, *block.own_columns) if name not in kept])
    return Outcome("Took all of it.")


def _link(block: Block, action: Action) -> Outcome:
    name = clicks.add_link(block, block.open_page.element(action.element))
    return Outcome(f"Added {name}.", name)


def _next(block: Block, action: Action) -> Outcome:
    clicks.set_next(block, block.open_page.element(action.element))
    return Outcome("The crawl will follow that to the last page.")


def _follow(block: Block, action: Action) -> Outcome:
    name = clicks.add_link(block, block.open_page.element(action.element))
    block.file.set(block.key("follow", "url"), f"{{{name}}}")
    return Outcome()


def _unfollow(block: Block, _: Action) -> Outcome:
    below = block.file.job.levels[block.level + 1 :]
    columns.forget(block.file, [name for rules in below for name in rules.fields])
    block.file.remove(block.key("follow"))
    return Outcome()


def _selector(block: Block, action: Action) -> Outcome:
    if action.column not in block.rules.fields:
        raise UsageError("Only a field has a selector of its own.")
    block.file.set_selector(block.field_key(action.column), action.text.strip())
    return Outcome(selected=action.column)


def _new_field(block: Block, action: Action) -> Outcome:
    name = block.add_field("field", Field(action.text.strip()))
    return Outcome(f"Added {name}.", name)


def _rule(block: Block, action: Action) -> Outcome:
    """`rows`, `table`, `pairs` or `next`, by hand. With no text, it is removed."""
    if action.text.strip():
        block.file.set_selector(block.key(action.name.removeprefix("edit-")), action.text.strip())
    else:
        block.file.remove(block.key(action.name.removeprefix("edit-")))
    return Outcome(selected=action.selected)


def _rename(block: Block, action: Action) -> Outcome:
    return Outcome(selected=columns.rename(block, action.column, action.text))


def _retype(block: Block, action: Action) -> Outcome:
    columns.retype(block, action.column, action.text)
    return Outcome(selected=action.column)


def _remove(block: Block, action: Action) -> Outcome:
    columns.remove(block, action.column)
    return Outcome(f"Removed {columns.shown_name(block.file, action.column)}.")


def _target(block: Block, action: Action) -> Outcome:
    columns.mark_as_target(block.file, action.column)
    return Outcome(selected=action.column)


EDITS: dict[str, Callable[[Block, Action], Outcome]] = {
    "click": _click,
    "extend": _click,
    "restart": _restart,
    "clear": _clear,
    "table": _table,
    "link": _link,
    "next": _next,
    "follow": _follow,
    "unfollow": _unfollow,
    "selector": _selector,
    "new-field": _new_field,
    "rename": _rename,
    "retype": _retype,
    "remove": _remove,
    "target": _target,
    **dict.fromkeys(("edit-rows", "edit-table", "edit-pairs", "edit-next"), _rule),
}
