"""Edits to a job file's text that leave its comments and layout as they are, and repairs as a diff of it."""

import os
import re
from collections.abc import Sequence
from difflib import unified_diff
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from scrapefit.author.drafting.draft import Draft, as_yaml
from scrapefit.author.fixtures.verdict import Repair
from scrapefit.job.loading.yaml_file import YamlFile

Key = Sequence[str]

_SELECTOR_KEYS = ("css", "from")  # where a long form keeps its selector


class _Entry(NamedTuple):
    holder: yaml.MappingNode
    name: yaml.Node
    value: yaml.Node


def job_diff(path: Path, repairs: Sequence[Repair]) -> str:
    text = mended = YamlFile(path).text
    for repair in repairs:
        if repair.selector and len(_entries(mended, repair.key)) == len(repair.key):
            mended = with_value(mended, selector_key(mended, repair.key), repair.selector)
    name = Path(os.path.relpath(path)).as_posix()
    lines = unified_diff(text.splitlines(keepends=True), mended.splitlines(keepends=True), name, name)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def selector_key(text: str, key: Key) -> Key:
    """The key of a rule's selector: the rule's own, unless it is written in its long form."""
    longer = ((*key, name) for name in _SELECTOR_KEYS)
    return next((each for each in longer if len(_entries(text, each)) == len(each)), key)


def with_value(text: str, key: Key, value: Any) -> str:
    """Sets a key. The blocks on the way to it are added if they are missing."""
    entries = _entries(text, key)
    missing = key[len(entries) :]
    holder = entries[-1].value if entries else yaml.compose(text, yaml.SafeLoader)
    if missing and isinstance(holder, yaml.MappingNode):
        return _with_entry(text, holder, missing, value)
    return _with_replaced(text, entries[-1], _nested(missing, value))


def without(text: str, key: Key) -> str:
    """Takes a key out, with the comment on its line. Comments on lines of their own stay."""
    entries = _entries(text, key)
    if len(entries) < len(key):
        return text
    holder, name, value = entries[-1]
    start, end = name.start_mark.index, _end(text, value)
    if holder.flow_style:
        if comma := re.match(r"\s*,[ \t]*", text[end:]):
            return text[:start] + text[end + comma.end() :]
        return re.sub(r",[ \t]*$", "", text[:start]) + text[end:]
    start, end = start - name.start_mark.column, _line_end(text, end)
    comments = [line for line in text[start:end].splitlines(keepends=True) if line.lstrip().startswith("#")]
    return text[:start] + "".join(comments) + text[end:]


def with_name(text: str, key: Key, name: str) -> str:
    """Renames a key where it stands."""
    old = _entries(text, key)[-1].name
    return text[: old.start_mark.index] + as_yaml(name, in_flow=True) + text[old.end_mark.index :]


def _entries(text: str, key: Key) -> list[_Entry]:
    """One for each step of the key, as far as the text has them."""
    entries: list[_Entry] = []
    node = yaml.compose(text, yaml.SafeLoader)
    for step in key:
        if isinstance(node, yaml.SequenceNode) and step.isdecimal():  # one of several joins, counted from 1
            node = node.value[int(step) - 1]
            entries.append(entries[-1]._replace(value=node))
            continue
        if isinstance(node, yaml.SequenceNode) and entries[-1].name.value == "join":  # the only one has no number
            node = node.value[0]
        if not isinstance(node, yaml.MappingNode):
            break
        found = next((_Entry(node, name, value) for name, value in node.value if name.value == step), None)
        if found is None:
            break
        entries.append(found)
        node = found.value
    return entries


def _with_replaced(text: str, entry: _Entry, value: Any) -> str:
    written = as_yaml(value, in_flow=bool(entry.holder.flow_style))
    start, end = entry.value.start_mark.index, _end(text, entry.value)
    if start == end or _is_block(entry.value):
        start, written = text.index(":", entry.name.end_mark.index) + 1, f" {written}"
    return text[:start] + written + text[end:]


def _with_entry(text: str, holder: yaml.MappingNode, key: Key, value: Any) -> str:
    """After the holder's last entry, and so before any comments that follow it."""
    if holder.flow_style:
        at = _end(text, holder.value[-1][1]) if holder.value else holder.end_mark.index - 1
        written = as_yaml(_nested(key, value), in_flow=True)[1:-1]
        return text[:at] + (", " if holder.value else "") + written + text[at:]
    newline = "\r\n" if "\r\n" in text else "\n"
    at, indent = _line_end(text, _end(text, holder)), " " * holder.value[0][0].start_mark.column
    before = text[:at] if text[:at].endswith("\n") else text[:at] + newline
    lines = Draft.of(_nested(key, value)).lines()
    return before + "".join(indent + line + newline for line in lines) + text[at:]


def _nested(key: Key, value: Any) -> Any:
    return {key[0]: _nested(key[1:], value)} if key else value


def _is_block(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and not node.flow_style


def _end(text: str, node: yaml.Node) -> int:
    """Where its last character is. YAML's own mark for a block lies beyond the comments and blank lines after it."""
    if _is_block(node):
        last = node.value[-1]
        return _end(text, last[1] if isinstance(node, yaml.MappingNode) else last)
    return len(text[: node.end_mark.index].rstrip())


def _line_end(text: str, at: int) -> int:
    return text.index("\n", at) + 1 if "\n" in text[at:] else len(text)
