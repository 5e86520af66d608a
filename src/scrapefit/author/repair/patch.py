"""Repairs as a diff of the job file, which keeps its comments and layout."""

import os
from collections.abc import Sequence
from difflib import unified_diff
from pathlib import Path

import yaml

from scrapefit.author.drafting.draft import as_yaml
from scrapefit.author.fixtures.verdict import Repair
from scrapefit.job.yaml_file import YamlFile

_SELECTOR_KEYS = ("css", "from")  # where a long form keeps its selector


def job_diff(path: Path, repairs: Sequence[Repair]) -> str:
    text = mended = YamlFile(path).text
    for repair in repairs:
        if repair.selector and (place := _place(yaml.compose(mended, yaml.SafeLoader), repair.key)):
            node, in_flow = place
            written = as_yaml(repair.selector, in_flow=in_flow)
            if node.style in ("|", ">"):  # a block scalar takes in its line's end
                written += "\n"
            mended = mended[: node.start_mark.index] + written + mended[node.end_mark.index :]
    name = Path(os.path.relpath(path)).as_posix()
    lines = unified_diff(text.splitlines(keepends=True), mended.splitlines(keepends=True), name, name)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _place(node: yaml.Node | None, key: Sequence[str], in_flow: bool = False) -> tuple[yaml.ScalarNode, bool] | None:
    if isinstance(node, yaml.ScalarNode):
        return None if key else (node, in_flow)
    for name, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if name.value in (key[:1] or _SELECTOR_KEYS):
            return _place(value, key[1:], bool(getattr(node, "flow_style", False)))
    return None
