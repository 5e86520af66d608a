"""YAML to plain data. Scalars stay as written, so that the schema decides what `no` and `010` mean."""

import re
from pathlib import Path
from typing import Any

import yaml
from w3lib.encoding import html_to_unicode

from scrapefit.errors import JobError
from scrapefit.switches import SWITCHES

MAX_BYTES = 1_000_000
MAX_VALUES = 200_000
MAX_DEPTH = 40

KeyPath = tuple[str | int, ...]

_SELECTOR_KEYS = {"table", "rows", "pairs", "next", "css", "from", "json_in", "wait_for", "click", "selector", "target"}
_SELECTOR_KEYS |= {"within", "total"}
_ID_AFTER = re.compile(r"\s+#[^\s#]")
_ENTRY = re.compile(r"\s*(?:- )?(?P<key>[^:#]+):\s+(?P<value>\S.*?)\s*")
_NUMBER = re.compile(r"[-+]?(?:(?:0|[1-9]\d*)(\.\d*)?|(\.\d+))([eE][-+]?\d+)?")
_JSON_WORDS = {"true": True, "false": False}
_PARAM_WORDS = {**SWITCHES, "none": None}


class YamlFile:
    """`data` is the content; `where(path)` names the line of any key in it."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        """`text` stands in for what is on disk, for a job that is being edited."""
        self.path = path
        self._line_of: dict[KeyPath, int] = {}
        self.text = _read(path) if text is None else text
        self._lines = re.split("\r\n|[\r\n\x85\u2028\u2029]", self.text)
        try:
            root = yaml.compose(self.text, yaml.SafeLoader)
        except yaml.YAMLError as error:
            raise self._syntax_error(error) from None
        except RecursionError:
            raise JobError(f"{path}: it is nested more than {MAX_DEPTH} levels deep, the limit.") from None
        self.data = None if root is None else self._value(root, ())

    def where(self, path: KeyPath) -> str:
        return f"{self.path}:{self._line(path) + 1}"

    def quoting_advice(self, path: KeyPath) -> str:
        return self._advice(self._line(path))

    def _line(self, path: KeyPath) -> int:
        for at, step in reversed(list(enumerate(path))):
            if step == 0 and path[:at] in self._line_of and path[: at + 1] not in self._line_of:
                path = path[:at] + path[at + 1 :]  # one block stood for a list of one
        return next((self._line_of[path[:end]] for end in range(len(path), 0, -1) if path[:end] in self._line_of), 0)

    def _advice(self, line: int) -> str:
        entry = _ENTRY.fullmatch(self._lines[line]) if line < len(self._lines) else None
        if not entry or entry["value"][0] in "\"'" or ": " in entry["value"].partition("(")[0]:
            return "Put selectors and other text in quotes."
        value = re.sub(r"\s+# .*", "", entry["value"]).replace("'", "''")
        return f"Quote it: {entry['key']}: '{value}'"

    def _refuse(self, node: yaml.Node, cause: str) -> JobError:
        return JobError(f"{self.path}:{node.start_mark.line + 1}: {cause}")

    def _syntax_error(self, error: yaml.YAMLError) -> JobError:
        if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
            return JobError(f"{self.path}: this is not a YAML text file.")
        problem = error.problem or ""
        opened = error.context_mark and ("flow" in (error.context or "") or "scanning" in (error.context or ""))
        line = (error.context_mark if opened and error.context_mark else error.problem_mark).line
        if r"'\t'" in problem:
            advice = "Use spaces, not tabs."
        elif "'`'" in problem and self._lines[line].startswith("```"):
            advice = "Remove the ``` lines, which came with it from a web page."
        elif any(":\xa0" in near for near in self._lines[max(line - 1, 0) : line + 1]):
            advice = "A no-break space follows a colon here, as in text copied from a web page; type a plain one."
        elif "escape" in problem:
            advice = "Text with a backslash goes in 'single quotes'."
        else:
            advice = f"Check the indentation. {self._advice(line)}"
        return JobError(f"{self.path}:{line + 1}: YAML cannot read this ({problem}). {advice}")

    def _value(self, node: yaml.Node, path: KeyPath) -> Any:
        if len(path) > MAX_DEPTH or len(self._line_of) > MAX_VALUES:
            raise self._refuse(node, f"the limits are {MAX_DEPTH} levels of nesting and {MAX_VALUES:,} values.")
        if not node.tag.startswith("tag:yaml.org,2002:") or "python" in node.tag:
            raise self._refuse(node, f"YAML reads a leading ! as a tag. {self._advice(node.start_mark.line)}")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        if isinstance(node, yaml.SequenceNode):
            self._line_of.update({(*path, at): item.start_mark.line for at, item in enumerate(node.value)})
            return [self._value(item, (*path, at)) for at, item in enumerate(node.value)]
        assert isinstance(node, yaml.ScalarNode)
        return node.value if node.style else self._unquoted(node, path)

    def _mapping(self, node: yaml.MappingNode, path: KeyPath) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self._refuse(
                    key, f"YAML reads brackets as a list or a block. {self._advice(key.start_mark.line)}"
                )
            here = (*path, key.value)
            if key.value in own:
                raise self._refuse(key, f"{key.value!r} is already set on line {self._line(here) + 1}; keep one.")
            self._line_of[here] = key.start_mark.line
            own[key.value] = self._value(value, here)
        shared = own.pop("<<", [])
        for block in reversed(shared if isinstance(shared, list) else [shared]):
            if not isinstance(block, dict):
                raise self._refuse(node, "`<<` takes a block of keys.")
            merged |= block
        return merged | own

    def _unquoted(self, node: yaml.ScalarNode, path: KeyPath) -> Any:
        is_selector = bool(path) and (path[-1] in _SELECTOR_KEYS or path[-2:-1] == ("fields",))
        if path[:1] == ("expect",) and path[1:2] != ("total",):
            is_selector = False
        rest_of_line = self._lines[node.end_mark.line][node.end_mark.column :]
        if (is_selector or not node.value) and _ID_AFTER.match(rest_of_line):
            advice = self._advice(node.end_mark.line)
            raise self._refuse(node, f"YAML reads ` #` as the start of a comment, which drops the rest. {advice}")
        keys = [key for key in _within_block(path) if key != "follow"]
        if keys[:1] == ["json"]:
            return _typed(node, _JSON_WORDS)
        if keys[:2] == ["model", "params"]:
            return _typed(node, _PARAM_WORDS)
        # In a list or a form, `null` is a word like any other.
        is_text = keys[:1] in (["each"], ["form"]) or keys[:2] == ["login", "form"] or "fill" in keys[:-1]
        return None if not node.value or (node.tag.endswith(":null") and not is_text) else node.value


def _within_block(path: KeyPath) -> KeyPath:
    """The path from a source or a join, as it would be from the top block."""
    if path[:1] == ("sources",):
        return path[2:]
    if path[:1] == ("join",):
        return path[2:] if path[1:] and isinstance(path[1], int) else path[1:]
    return path


def _typed(node: yaml.ScalarNode, words: dict[str, Any]) -> Any:
    """Where no schema says what a value is, read it as JSON would."""
    if number := _NUMBER.fullmatch(node.value):
        return float(node.value) if any(number.groups()) else int(node.value)
    return None if node.tag.endswith(":null") else words.get(node.value.lower(), node.value)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            body = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise JobError(f"Cannot read {path}: {error.strerror}.") from None
    if len(body) > MAX_BYTES:
        raise JobError(f"{path}: it is larger than {MAX_BYTES:,} bytes, the limit.")
    return html_to_unicode(None, body)[1]
