"""All that the browser shows of one block: its rules, where they match, and its rows."""

from typing import Any

from scrapefit.author.drafting.paging.selector import link_targets
from scrapefit.author.picker.block import Block
from scrapefit.author.picker.columns import shown_name
from scrapefit.author.picker.preview import preview
from scrapefit.errors import PageError
from scrapefit.page.query.jsonpath import is_json_path


def block_view(block: Block) -> dict[str, Any]:
    rules, page = block.rules, block.open_page
    is_a_shell = page.is_an_empty_shell and not rules.render and not block.rows
    key = rules.container_key or "rows"
    return {
        "address": page.payload.url,
        "isShell": is_a_shell,
        "rows": {
            "key": key,
            "selector": (rules.table.css if rules.table else getattr(rules, key)) or "",
            "matches": page.numbers(row.node for row in block.rows),
        },
        "columns": [_column(block, name) for name in _names(block)],
        "next": _next(block),
        "follow": " ".join(rules.follow.addresses) if rules.follow else "",
        "preview": preview(block),
    }


def _names(block: Block) -> list[str]:
    dropped = block.file.job.dataset.drop
    return [name for name in (*block.own_columns, *block.rules.fields) if shown_name(block.file, name) not in dropped]


def _column(block: Block, name: str) -> dict[str, Any]:
    rule, shown = block.rules.fields.get(name), shown_name(block.file, name)
    declared = block.rules.type_rules.get(name)
    filled, problem = None, ""
    if rule:
        try:
            values = block.reading.values(rule)
            filled = len([value for value in values if value not in (None, "")])
            problem = block.reading.why_empty(name) if values and not filled else ""
        except PageError as error:
            problem = str(error)
    return {
        "id": name,
        "name": shown,
        "selector": rule.css if rule else None,
        "type": (declared and declared.kind) or "",
        "isTarget": block.file.get(("model", "target")) == shown,
        "filled": filled,
        "problem": problem,
        "matches": block.open_page.numbers(each.node for each in block.all_matches(name)),
    }


def _next(block: Block) -> dict[str, Any]:
    rule, page = block.rules.next, block.open_page
    css = (rule and rule.source) or ""
    if not css or is_json_path(css) or not page.is_markup:
        return {"isSet": bool(rule), "selector": css, "matches": [], "note": ""}
    matches = page.numbers(page.page.select(css))
    leads_to = min(link_targets(page.page, css), default="")
    note = f"leads to {leads_to}" if leads_to else ""
    if not matches:
        note = "matches nothing on this page"
    return {"isSet": True, "selector": css, "matches": matches, "note": note}
