"""Renaming, retyping and removing a column, wherever the job names it."""

from scrapefit.author.picker.block import Block
from scrapefit.author.picker.job_file import JobFile
from scrapefit.errors import UsageError
from scrapefit.job.expression import columns_in
from scrapefit.job.rules import EVERY_COLUMN

_LISTS_OF_COLUMNS = (("dataset", "unique"), ("dataset", "drop"))


def shown_name(file: JobFile, name: str) -> str:
    """As the dataset has it, which is how the target and the dataset's later steps name it."""
    return file.job.dataset.rename.get(name, name)


def rename(block: Block, name: str, new: str) -> str:
    """Gives what the column is now called in its block. A table's column keeps its name there."""
    file, old, new = block.file, shown_name(block.file, name), new.strip()
    if new == old:
        return name
    if not new or new.startswith("_"):
        raise UsageError("A name is needed, and one that does not begin with _.")
    if new != name and block.free_name(new) != new:
        raise UsageError(f"There is a column {new!r} already.")
    _refuse_if_computed_with(file, old)
    _replace_mentions(file, old, new)
    if new == name:
        file.remove(("dataset", "rename", name))
    elif name != old or not block.is_a_plain_field(name):
        file.set(("dataset", "rename", name), new)
    else:
        file.rename(block.field_key(name), new)
        file.rename(block.key("types", name), new)
        address = file.get(block.key("follow", "url"))
        if isinstance(address, str) and f"{{{name}}}" in address:
            file.set(block.key("follow", "url"), address.replace(f"{{{name}}}", f"{{{new}}}"))
        return new
    return name


def retype(block: Block, name: str, kind: str) -> None:
    """With no kind, the type is inferred again."""
    file, in_types = block.file, block.key("types", name)
    is_a_field = block.is_a_plain_field(name) and name not in block.rules.types
    if isinstance(every := file.get(block.key("types")), str) and not is_a_field:
        file.set(block.key("types"), {EVERY_COLUMN: every})
    if is_a_field and kind:
        block.set_field_key(name, "type", kind)
    elif is_a_field:
        file.remove((*block.field_key(name), "type"))
    else:
        key = (*in_types, "type") if isinstance(file.get(in_types), dict) else in_types
        if kind:
            file.set(key, kind)
        else:
            file.remove(key)


def remove(block: Block, name: str) -> None:
    file, shown = block.file, shown_name(block.file, name)
    _refuse_if_computed_with(file, shown)
    if block.rules.follow and name in block.rules.follow.holes:
        raise UsageError(f"`follow` opens each row's {name}. Stop following first.")
    _replace_mentions(file, shown, None)
    if not block.is_a_plain_field(name):
        file.set(("dataset", "drop"), [*file.job.dataset.drop, shown])
        return
    file.remove(block.field_key(name))
    file.remove(block.key("types", name))
    file.remove(("dataset", "rename", name))
    if len(block.rules.fields) == 1 and not block.rules.pairs:
        file.remove(block.key("rows"))
        file.remove(block.key("json_in"))


def restore(file: JobFile, name: str) -> None:
    """A table's column that was removed."""
    _replace_in_list(file, ("dataset", "drop"), shown_name(file, name), None)


def mark_as_target(file: JobFile, name: str) -> None:
    """Or unmarks it, if it is the target."""
    shown = shown_name(file, name)
    if file.get(("model", "target")) == shown:
        file.remove(("model", "target"))
    else:
        file.set(("model", "target"), shown)


def forget(file: JobFile, names: list[str]) -> None:
    """For columns that are no more."""
    for name in names:
        _replace_mentions(file, shown_name(file, name), None)
        file.remove(("dataset", "rename", name))


def _refuse_if_computed_with(file: JobFile, name: str) -> None:
    settings = file.job.dataset
    for key, expression in {**settings.derive, "where": settings.where}.items():
        if expression and name in columns_in(expression):
            raise UsageError(f"The expression for `{key}` uses {name!r}. Change it in the file first.")


def _replace_mentions(file: JobFile, old: str, new: str | None) -> None:
    for key in _LISTS_OF_COLUMNS:
        _replace_in_list(file, key, old, new)
    is_the_target = file.get(("model", "target")) == old
    if new:
        file.rename(("expect", "filled", old), new)
        if is_the_target:
            file.set(("model", "target"), new)
    else:
        file.remove(("expect", "filled", old))
        if is_the_target:
            file.remove(("model", "target"))


def _replace_in_list(file: JobFile, key: tuple[str, ...], old: str, new: str | None) -> None:
    written = file.get(key)
    listed = written if isinstance(written, list) else [written]
    if old not in listed:
        return
    if names := [new if name == old else name for name in listed if name != old or new]:
        file.set(key, names)
    else:
        file.remove(key)
