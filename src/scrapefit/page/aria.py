"""Tables that are built of other elements, and say so with ARIA roles."""

from scrapefit.page.query.engine import Node

_GRID_ROLES = ("table", "grid", "treegrid")
_HEADING_ROLES = ("columnheader", "rowheader")
_GRIDS = f"[role]:is({', '.join(f'[role={role}]' for role in _GRID_ROLES)})"
_CELLS = ", ".join(f"[role={role}]" for role in ("cell", "gridcell", *_HEADING_ROLES))


def is_aria_grid(node: Node) -> bool:
    """Many widgets put these roles around a real table, which is then the thing to read."""
    return (
        node.attr("role") in _GRID_ROLES and node.tag != "table" and node.select_one("[role=row]:not(tr)") is not None
    )


def aria_grids(within: Node) -> list[Node]:
    return list(filter(is_aria_grid, within.select(_GRIDS)))


def is_heading(cell: Node) -> bool:
    return cell.tag == "th" or cell.attr("role") in _HEADING_ROLES


def aria_rows(grid: Node) -> dict[Node, list[Node]]:
    """Each row's cells. A grid that numbers them may write them in any order, and a row's pinned cells apart."""
    written: dict[Node, list[Node]] = {row: [] for row in grid.select("[role=row]") if row.closest(_GRIDS) == grid}
    for cell in grid.select(_CELLS):
        if (row := cell.closest("[role=row]")) in written:
            written[row].append(cell)
    row_indexes = _indexes(list(written), "aria-rowindex")
    if row_indexes is None:
        return written
    lines: dict[int, list[Node]] = {}
    for row in sorted(written, key=row_indexes.__getitem__):
        lines.setdefault(row_indexes[row], []).append(row)
    rows = {}
    for pieces in lines.values():
        cells = [cell for piece in pieces for cell in written[piece]]
        columns = _indexes(cells, "aria-colindex")
        if columns and len(set(columns.values())) == len(cells):
            rows[pieces[0]] = sorted(cells, key=columns.__getitem__)
        else:  # these are no pieces of one row: a header and a body may each count from 1
            rows.update({piece: written[piece] for piece in pieces})
    return rows


def _indexes(nodes: list[Node], attribute: str) -> dict[Node, int] | None:
    """None unless every node has one."""
    texts = {node: node.attr(attribute) or "" for node in nodes}
    if all(text.isdecimal() and len(text) < 10 for text in texts.values()):
        return {node: int(text) for node, text in texts.items()}
    return None
